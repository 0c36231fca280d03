//! The one thread that ends calls whose time is up. It starts with the first call.

use super::board::{Board, Call};
use super::Gate;
use crate::lock;
use mcp_desc_core::{Error, Result};
use std::sync::{Arc, PoisonError};
use std::time::Instant;

impl Gate {
    /// Makes sure that the timer wakes by `deadline`.
    pub(super) fn watch_until(self: &Arc<Self>, board: &mut Board, deadline: Instant) -> Result<()> {
        if !board.has_timer {
            let gate = self.clone();
            *lock(&self.timer) = Some(crate::spawn("mcp-desc-timer", move || gate.keep_time())?);
            board.has_timer = true;
        }
        if board.alarm.map_or(true, |alarm| deadline < alarm) {
            board.alarm = Some(deadline);
            self.wake.notify_one();
        }
        Ok(())
    }

    fn keep_time(&self) {
        let mut board = lock(&self.board);
        while !board.closed {
            let now = self.expire(&mut board);
            // An alarm whose call has ended is kept: sleeping on spares the next call a wake-up.
            let next =
                board.calls.values().map(|call| call.deadline).chain(board.alarm.filter(|&alarm| alarm > now)).min();
            board.alarm = next;
            board = match next {
                Some(alarm) => self.wake.wait_timeout(board, alarm - now).unwrap_or_else(PoisonError::into_inner).0,
                None => self.wake.wait(board).unwrap_or_else(PoisonError::into_inner),
            };
        }
    }

    pub(super) fn expire(&self, board: &mut Board) -> Instant {
        let now = Instant::now();
        board.abort(&self.audit, |_, call| (call.deadline <= now).then(|| overdue(call)));
        now
    }
}

fn overdue(call: &Call) -> (&'static str, Error) {
    if call.is_confirming() {
        return ("expired", Error::denied(format!("the user did not confirm the call of {} in time", call.tool)));
    }
    let cause = format!(
        "the provider of {} did not answer within {} ms; the call may still take effect",
        call.tool,
        call.timeout.as_millis()
    );
    ("timed_out", Error::failure(cause))
}
