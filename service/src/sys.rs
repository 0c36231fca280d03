//! The calls into libc, all in one place.

use std::fs::File;
use std::io::{self, Read};
use std::os::fd::{AsRawFd, IntoRawFd};
use std::os::unix::net::UnixStream;
use std::sync::atomic::{AtomicI32, Ordering};

fn checked(result: libc::c_int) -> io::Result<()> {
    if result < 0 {
        return Err(io::Error::last_os_error());
    }
    Ok(())
}

/// The effective uid of this process.
pub fn own_uid() -> u32 {
    // SAFETY: takes no arguments and cannot fail.
    unsafe { libc::geteuid() }
}

/// The uid that the peer had when it connected, as the kernel recorded it.
pub(crate) fn peer_uid(stream: &UnixStream) -> io::Result<u32> {
    let mut peer = libc::ucred { pid: 0, uid: u32::MAX, gid: u32::MAX };
    let mut size = std::mem::size_of::<libc::ucred>() as libc::socklen_t;
    let target = std::ptr::addr_of_mut!(peer).cast();
    // SAFETY: `target` points to `size` writable bytes.
    checked(unsafe { libc::getsockopt(stream.as_raw_fd(), libc::SOL_SOCKET, libc::SO_PEERCRED, target, &mut size) })?;
    Ok(peer.uid)
}

/// Writes all of `bytes`. A C program has not set SIGPIPE aside as a Rust one has, and must not die of a closed peer.
pub(crate) fn send_all(stream: &UnixStream, mut bytes: &[u8]) -> io::Result<()> {
    while !bytes.is_empty() {
        // SAFETY: the pointer and length are those of a live slice.
        let sent = unsafe { libc::send(stream.as_raw_fd(), bytes.as_ptr().cast(), bytes.len(), libc::MSG_NOSIGNAL) };
        match usize::try_from(sent).map_err(|_| io::Error::last_os_error()) {
            Ok(count) => bytes = &bytes[count..],
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
    }
    Ok(())
}

/// Makes a blocked `accept` on this listener fail.
pub(crate) fn stop_listening(listener: &impl AsRawFd) {
    // SAFETY: the descriptor is open for as long as `listener` is borrowed.
    unsafe { libc::shutdown(listener.as_raw_fd(), libc::SHUT_RDWR) };
}

/// Takes a lock that the kernel drops when the process dies. False if another holds it.
pub(crate) fn try_lock(file: &File) -> io::Result<bool> {
    // SAFETY: the descriptor is open for as long as `file` is borrowed.
    match checked(unsafe { libc::flock(file.as_raw_fd(), libc::LOCK_EX | libc::LOCK_NB) }) {
        Err(error) if error.kind() == io::ErrorKind::WouldBlock => Ok(false),
        other => other.map(|()| true),
    }
}

/// Gives the lock up at once. Closing the file does not while a child that is being started still has a copy of it.
pub(crate) fn unlock(file: &File) {
    // SAFETY: the descriptor is open for as long as `file` is borrowed.
    unsafe { libc::flock(file.as_raw_fd(), libc::LOCK_UN) };
}

/// A file's bytes, read as they are touched. The file must not be cut short meanwhile: replace it by renaming.
pub(crate) struct Mapping {
    start: usize,
    length: usize,
}

impl Mapping {
    pub fn new(file: &File) -> io::Result<Self> {
        let length = usize::try_from(file.metadata()?.len()).unwrap_or(usize::MAX);
        // SAFETY: the kernel chooses the address, so nothing is mapped over. A length of 0 would be refused.
        let start = unsafe {
            libc::mmap(std::ptr::null_mut(), length.max(1), libc::PROT_READ, libc::MAP_PRIVATE, file.as_raw_fd(), 0)
        };
        checked(if start == libc::MAP_FAILED { -1 } else { 0 }).map(|()| Self { start: start as usize, length })
    }

    pub fn bytes(&self) -> &[u8] {
        // SAFETY: so many bytes are mapped for reading until `self` is dropped.
        unsafe { std::slice::from_raw_parts(self.start as *const u8, self.length) }
    }
}

impl Drop for Mapping {
    fn drop(&mut self) {
        // SAFETY: this is the whole mapping, and no slice of it outlives `self`.
        unsafe { libc::munmap(self.start as *mut libc::c_void, self.length.max(1)) };
    }
}

/// Drops the whole pages within `bytes`, which must be a file's and never written: a [`Mapping`] or a constant.
pub(crate) fn release_file_pages(bytes: &[u8]) {
    // A multiple of every page size in use.
    const PAGE: usize = 64 << 10;
    let (start, end) = (bytes.as_ptr() as usize, bytes.as_ptr() as usize + bytes.len());
    let (start, end) = ((start + PAGE - 1) & !(PAGE - 1), end & !(PAGE - 1));
    if start < end {
        // SAFETY: the kernel reads the same bytes from the file when they are next touched.
        unsafe { libc::madvise(start as *mut libc::c_void, end - start, libc::MADV_DONTNEED) };
    }
}

/// Hands back the heap's free pages, which glibc would keep.
pub(crate) fn trim_heap() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: it takes the allocator's own locks, and touches no memory that is in use.
    unsafe {
        libc::malloc_trim(0);
    }
}

/// What to send to a process group.
#[derive(Clone, Copy, Debug)]
#[repr(i32)]
pub enum Signal {
    /// Nothing: only learn whether it is there.
    Probe = 0,
    /// SIGTERM.
    Terminate = libc::SIGTERM,
    /// SIGKILL.
    Kill = libc::SIGKILL,
}

/// Signals every process of a group. False if none is left.
pub fn signal_group(group: u32, signal: Signal) -> bool {
    let Some(group) = i32::try_from(group).ok().filter(|&group| group > 1) else { return false };
    // SAFETY: takes no pointers.
    unsafe { libc::kill(-group, signal as i32) == 0 }
}

/// Collects a child process if it has ended.
pub fn reap(child: u32) {
    if let Ok(child @ 1..) = i32::try_from(child) {
        // SAFETY: a null status is allowed.
        unsafe { libc::waitpid(child, std::ptr::null_mut(), libc::WNOHANG) };
    }
}

/// Throws away what was typed at the terminal and not yet read, so that it cannot answer a question not yet seen.
pub fn discard_typed_input() {
    // SAFETY: takes no pointers, and only fails if standard input is no terminal.
    unsafe { libc::tcflush(libc::STDIN_FILENO, libc::TCIFLUSH) };
}

/// A request to stop the process: SIGTERM, SIGINT or SIGHUP.
pub struct StopSignal(UnixStream);

static STOP_FD: AtomicI32 = AtomicI32::new(-1);

extern "C" fn on_stop(_: libc::c_int) {
    // SAFETY: `write` may be called from a signal handler, and the descriptor is never closed.
    unsafe { libc::write(STOP_FD.load(Ordering::Relaxed), [0_u8].as_ptr().cast(), 1) };
}

impl StopSignal {
    /// Catches the signals from now on. For programs only: a library must leave its host's signals alone.
    pub fn catch() -> io::Result<Self> {
        let (reader, writer) = UnixStream::pair()?;
        writer.set_nonblocking(true)?;
        STOP_FD.store(writer.into_raw_fd(), Ordering::Relaxed);
        for signal in [libc::SIGTERM, libc::SIGINT, libc::SIGHUP] {
            // SAFETY: the handler only calls `write`.
            let before = unsafe { libc::signal(signal, on_stop as extern "C" fn(libc::c_int) as libc::sighandler_t) };
            if before == libc::SIG_IGN && signal == libc::SIGHUP {
                // SAFETY: puts back what `nohup` set.
                unsafe { libc::signal(signal, libc::SIG_IGN) };
            }
        }
        // A file size limit must be a failed write, not the end of the process.
        // SAFETY: ignoring a signal has no preconditions.
        unsafe { libc::signal(libc::SIGXFSZ, libc::SIG_IGN) };
        Ok(Self(reader))
    }

    /// Blocks until one of the signals has come.
    pub fn wait(mut self) {
        let _ = self.0.read_exact(&mut [0]);
    }
}
