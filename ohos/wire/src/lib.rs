//! How the wire protocol's messages cross OpenHarmony's IPC.
//!
//! All callers of a process share its one receive buffer of 1 MiB, and a transaction that does not fit just fails, on
//! the way there or back. So messages travel in small chunks, and every transaction can be repeated without effect:
//! it names the session, the message and the offset that it is about. The service never calls a client with data. It
//! rings a one-way bell and the client fetches, so no client can hold one of the service's threads.
#![forbid(unsafe_code)]

use ipc::parcel::MsgParcel;
use ipc::IpcResult;

/// The System Ability's id, from the vendor range. The profile and `service_contexts` repeat it.
pub const SA_ID: i32 = 66616;
/// The interface token.
pub const TOKEN: &str = "OHOS.McpDescStack.IService";
/// The most bytes of a message in one transaction. With this, over a hundred callers fit the buffer at once.
pub const CHUNK: usize = 8000;

/// Opens a session. The client's bell follows the packet.
pub const OPEN: u32 = 1;
/// A chunk of a request. After the last, the answer holds the first chunk of the reply.
pub const SEND: u32 = 2;
/// A further chunk of a reply. Asking at its end frees it.
pub const FETCH: u32 = 3;
/// A chunk of an event. Asking for one acknowledges those before it; a total of 0 means that there is none.
pub const POLL: u32 = 4;
/// Closes a session.
pub const CLOSE: u32 = 5;
/// From the service to a client's bell: events wait.
pub const RING: u32 = 6;

/// How a transaction went. It travels in the packet, because a stub's own result does not reliably reach the client.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Outcome {
    /// As asked.
    #[default]
    Done,
    /// Not now; ask again.
    Busy,
    /// The session is unknown or has ended. Nothing was done.
    Gone,
    /// The data is an error reply of the wire protocol.
    Refused,
}

/// What a transaction carries, each way.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Packet {
    /// Only read in an answer.
    pub outcome: Outcome,
    /// The client's own number for the session.
    pub session: u64,
    /// The number of the request or event, from 1.
    pub number: u64,
    /// The length of the whole message.
    pub total: usize,
    /// Where in the message `data` starts, or where the wanted chunk does.
    pub offset: usize,
    /// At most [`CHUNK`] bytes.
    pub data: Vec<u8>,
}

/// Five little-endian numbers of eight bytes.
const HEADER: usize = 40;

impl Packet {
    /// The chunk of `message` that starts at `offset`.
    pub fn chunk(message: &[u8], offset: usize) -> Self {
        let rest = message.get(offset..).unwrap_or_default();
        Self { total: message.len(), offset, data: rest[..rest.len().min(CHUNK)].to_vec(), ..Self::default() }
    }

    /// An answer with no data.
    pub fn only(outcome: Outcome) -> Self {
        Self { outcome, ..Self::default() }
    }

    /// Appends it to a parcel.
    pub fn write(&self, parcel: &mut MsgParcel) -> IpcResult<()> {
        let header = [self.outcome as u64, self.session, self.number, self.total as u64, self.offset as u64];
        let bytes: Vec<u8> = header.into_iter().flat_map(u64::to_le_bytes).chain(self.data.iter().copied()).collect();
        parcel.write(&(bytes.len() as i32))?;
        parcel.write_buffer(&bytes)
    }

    /// Reads one from a parcel. None if it is malformed.
    pub fn read(parcel: &mut MsgParcel) -> Option<Self> {
        let length = usize::try_from(parcel.read::<i32>().ok()?).ok()?;
        // `read_buffer` allocates before it looks.
        let bytes = ((HEADER..=HEADER + CHUNK).contains(&length) && length <= parcel.readable())
            .then(|| parcel.read_buffer(length).ok())??;
        let field = |at: usize| bytes[8 * at..8 * at + 8].iter().rev().fold(0, |sum, &byte| sum << 8 | u64::from(byte));
        let size = |at: usize| usize::try_from(field(at)).ok();
        let outcome = *[Outcome::Done, Outcome::Busy, Outcome::Gone, Outcome::Refused].get(size(0)?)?;
        Some(Self {
            outcome,
            session: field(1),
            number: field(2),
            total: size(3)?,
            offset: size(4)?,
            data: bytes[HEADER..].to_vec(),
        })
    }
}

/// Reads the interface token, and tells whether it is ours.
///
/// It is compared as bytes: `read_interface_token` aborts the process on a token that is not valid UTF-16.
pub fn read_token(parcel: &mut MsgParcel) -> bool {
    let expected: Vec<u8> = TOKEN.encode_utf16().chain([0]).flat_map(u16::to_ne_bytes).collect();
    // The strict-mode policy and the work source come first.
    let length = (0..3).try_fold(0, |_, _| parcel.read::<i32>());
    length.is_ok_and(|length| length == TOKEN.len() as i32)
        && parcel.read_buffer(expected.len()).is_ok_and(|bytes| bytes == expected)
}
