//! The one thread that ends calls whose time is up, and hands back the meaning table's pages. It starts on demand.

use super::board::{Board, Call};
use super::Gate;
use crate::lock;
use mcp_desc_core::{Error, Result};
use std::sync::atomic::Ordering;
use std::sync::{Arc, PoisonError};
use std::time::{Duration, Instant};

/// How long the meaning table's pages stay after a search has brought them in.
const TABLE_STAY: Duration = Duration::from_secs(1);

impl Gate {
    /// A resident service is idle nearly all the time, and should not hold megabytes of the table meanwhile.
    pub fn note_search(self: &Arc<Self>) {
        if self.is_resident && !self.holds_table.swap(true, Ordering::Relaxed) {
            let (mut board, time) = (lock(&self.board), Instant::now() + TABLE_STAY);
            if !board.closed && self.watch_until(&mut board, time).is_ok() {
                board.release_table = Some(time);
            }
        }
    }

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
            if board.release_table.is_some_and(|time| time <= now) {
                board.release_table = None;
                self.holds_table.store(false, Ordering::Relaxed);
                self.registry.table.iter().for_each(crate::meaning::Table::release);
            }
            // An alarm whose call has ended is kept: sleeping on spares the next call a wake-up.
            let others = board.alarm.filter(|&alarm| alarm > now).into_iter().chain(board.release_table);
            let next = board.calls.values().map(|call| call.deadline).chain(others).min();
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
