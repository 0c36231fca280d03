//! A cheap filter on three bytes, which finds the few places where a finder need look.

/// Whether a finder should look at `a`, which `b` and `c` follow. It has no branch, so that it compiles to vector
/// instructions.
#[inline(always)]
fn wakes(a: u8, b: u8, c: u8) -> bool {
    let is_digit = |byte: u8| byte.wrapping_sub(b'0') < 10;
    // With this bit set, a capital is its small letter, `[` is `{`, and `_` is 0x7F.
    let (small_a, small_b, small_c) = (a | 0x20, b | 0x20, c | 0x20);
    let is = |[x, y, z]: [u8; 3]| (small_a == x) & (small_b == y) & (small_c == z);
    let signs = is_digit(a) | (a == b':') | (a == b'=') | (a == b'@') | (a == b'-') | (a == b'_');
    let brackets = (a == b'(') | (small_a == b'{');
    let names = is(*b"pas")
        | is(*b"ecr")
        | is(*b"oke")
        | is(*b"key")
        | is(*b"uth")
        | is(*b"by ")
        | (small_a == b'p') & (small_b == b'w');
    // `Bearer `, a JWT, and the prefixes that have no sign: AKIA, ASIA, AIza, ALTAK, LTAI.
    let shapes =
        is(*b"rer") | is(*b"eyj") | ((a == b'A') | (a == b'L')) & (b.wrapping_sub(b'I') <= b'T' - b'I') & (c != b' ');
    signs | brackets | names | shapes
}

/// The same for full-width digits and signs, and the last characters of 密码, 密碼, 口令, 密钥, 金鑰, 令牌 and 凭证.
#[inline(always)]
fn wakes_wide(a: u8, b: u8, c: u8) -> bool {
    (a == 0xEF) & (b == 0xBC) & (c >= 0x90)
        | (a == 0xE7) & ((b == 0xA0) | (b == 0xA2) | (b == 0x89))
        | (a == 0xE4) & (b == 0xBB) & (c == 0xA4)
        | (a == 0xE8) & (b == 0xAF) & (c == 0x81)
        | (a == 0xE9) & ((b == 0x91) | (b == 0x92))
}

const BLOCK: usize = 16;

/// The places of a line where a finder should look, worked out a block at a time.
pub(super) struct Wakers<'a> {
    line: &'a [u8],
    /// One bit for each byte of the block that ends at `end`.
    bits: u32,
    end: usize,
}

impl<'a> Wakers<'a> {
    pub fn new(line: &'a [u8]) -> Self {
        Self { line, bits: 0, end: 0 }
    }

    /// The first place from `from` on, which may not be less than it was last time.
    pub fn next(&mut self, mut from: usize) -> Option<usize> {
        while from < self.line.len() {
            if from >= self.end {
                (self.bits, self.end) = (block(&self.line[from..]), from + BLOCK);
            }
            let left = self.bits >> (from + BLOCK - self.end);
            if left != 0 {
                return Some(from + left.trailing_zeros() as usize);
            }
            from = self.end;
        }
        None
    }
}

fn block(text: &[u8]) -> u32 {
    let mut padded = [0; BLOCK + 2];
    let bytes = text.get(..BLOCK + 2).unwrap_or_else(|| {
        padded[..text.len()].copy_from_slice(text);
        &padded
    });
    let mut flags = [0_u8; BLOCK];
    for (at, flag) in flags.iter_mut().enumerate() {
        *flag = u8::from(wakes(bytes[at], bytes[at + 1], bytes[at + 2]));
    }
    if !bytes[..BLOCK].is_ascii() {
        for (at, flag) in flags.iter_mut().enumerate() {
            *flag |= u8::from(wakes_wide(bytes[at], bytes[at + 1], bytes[at + 2]));
        }
    }
    // The product gathers the low bits of eight bytes in its top byte.
    let gather = |eight: &[u8]| {
        u64::from_le_bytes(eight.try_into().unwrap_or_default()).wrapping_mul(0x0102_0408_1020_4080) >> 56
    };
    flags.chunks_exact(8).rev().fold(0, |bits, eight| bits << 8 | gather(eight) as u32)
}
