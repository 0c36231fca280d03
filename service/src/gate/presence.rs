//! Connections coming and going, and what they have signed up for.

use super::board::{Peer, Stage};
use super::{stopping, Gate};
use crate::lock;
use crate::protocol::Event;
use mcp_desc_core::registry::Hash;
use mcp_desc_core::Error;

/// How many there are of each, for the operator.
pub(crate) struct Activity {
    pub connections: usize,
    pub confirmers: usize,
    pub confirming: usize,
    pub running: usize,
    pub online: std::collections::HashSet<String>,
}

impl Gate {
    /// Sends a server's calls to `successor` from now on, or to nobody. Any provider but `actor` that had them is told.
    pub fn hand_over(&self, server: &str, actor: &Peer, successor: Option<&Peer>) {
        let mut board = lock(&self.board);
        if board.providers.get(server).is_some_and(|provider| provider.id != actor.id) {
            board
                .providers
                .remove(server)
                .iter()
                .for_each(|provider| provider.tell(&Event::Dismissed { server: server.to_owned() }));
        }
        board.providers.extend(successor.map(|provider| (server.to_owned(), provider.clone())));
    }

    /// Ends what users allowed for a session, of one tool or of a whole server.
    pub fn disallow(&self, server: &str, definition: Option<&Hash>) {
        let is_ended =
            |(name, _, hash): &(String, String, Hash)| name == server && definition.map_or(true, |only| only == hash);
        lock(&self.board).allowed.values_mut().for_each(|allowed| allowed.retain(|allowance| !is_ended(allowance)));
    }

    pub fn forget(&self, server: &str, actor: &Peer) {
        self.hand_over(server, actor, None);
        self.disallow(server, None);
        lock(&self.board).providers.remove(server);
    }

    pub fn watch(&self, watcher: &Peer) {
        let mut board = lock(&self.board);
        watcher.tell(&Event::Changed { digest: board.announced.clone() });
        board.watchers.insert(watcher.id, watcher.clone());
    }

    /// Tells watchers if what is served has changed.
    pub fn announce(&self) {
        let mut board = lock(&self.board);
        let digest = self.registry.state().catalog.digest().to_owned();
        if digest != board.announced {
            let changed = Event::Changed { digest: digest.clone() };
            board.watchers.values().for_each(|watcher| watcher.tell(&changed));
            board.announced = digest;
        }
    }

    pub fn join(&self) {
        lock(&self.board).connections += 1;
    }

    /// Forgets a connection, and ends the calls that cannot go on without it.
    pub fn leave(&self, gone: u64) {
        let mut board = lock(&self.board);
        board.connections -= 1;
        board.watchers.remove(&gone);
        board.confirmers.remove(&gone);
        board.allowed.remove(&gone);
        board.providers.retain(|_, provider| provider.id != gone);
        board.abort(&self.audit, |board, call| match &call.stage {
            _ if call.agent.id == gone => Some(("cancelled", Error::failure("the agent disconnected"))),
            Stage::Running { provider } if provider.id == gone => Some((
                "failed",
                Error::failure(format!(
                    "the provider of {} went away in mid-call; the call may have taken effect",
                    call.tool
                )),
            )),
            Stage::Confirming { .. } if board.confirmers_for(&call.agent).next().is_none() => Some((
                "refused",
                Error::denied(format!("the confirmer went away before the user confirmed {}", call.tool)),
            )),
            _ => None,
        });
    }

    /// Ends every call, and takes no new ones.
    pub fn close(&self) {
        let mut board = lock(&self.board);
        board.closed = true;
        board.abort(&self.audit, |_, _| Some(("failed", stopping())));
        drop(board);
        self.wake.notify_one();
        if let Some(timer) = lock(&self.timer).take() {
            let _ = timer.join();
        }
    }

    pub fn is_idle(&self) -> bool {
        let board = lock(&self.board);
        board.calls.is_empty() && board.providers.is_empty() && board.confirmers.is_empty() && board.watchers.is_empty()
    }

    pub fn activity(&self) -> Activity {
        let board = lock(&self.board);
        let confirming = board.calls.values().filter(|call| call.is_confirming()).count();
        let online = board.providers.keys().cloned().collect();
        Activity {
            connections: board.connections,
            confirmers: board.confirmers.len(),
            confirming,
            running: board.calls.len() - confirming,
            online,
        }
    }
}
