//! The confirmer's side of the gate.

use super::board::{Board, Call, Peer, Stage};
use super::decision::decide;
use super::Gate;
use crate::lock;
use crate::protocol::{Event, Verdict};
use mcp_desc_core::{tool, Error, Result};
use std::sync::Arc;

impl Gate {
    pub fn attend(&self, confirmer: &Peer) {
        let mut board = lock(&self.board);
        if board.confirmers.insert(confirmer.id, confirmer.clone()).is_some() {
            return;
        }
        for call in board.calls.values().filter(|call| call.agent.id != confirmer.id) {
            if let Stage::Confirming { asked, .. } = &call.stage {
                confirmer.tell(&Event::Confirm((**asked).clone()));
            }
        }
    }

    pub fn answer(self: &Arc<Self>, confirmer: &Peer, id: &str, binding: &str, verdict: Verdict) -> Result<()> {
        if verdict == Verdict::Tool {
            self.remember(confirmer, id, binding)?;
        }
        let mut board = lock(&self.board);
        self.answerable(&mut board, confirmer, id, binding)?;
        let Some(mut call) = board.withdraw(id) else { return Ok(()) };
        let outcome = match verdict {
            Verdict::Deny => Err(Error::denied(format!("the user declined the call of {}", call.tool))),
            _ => self.send_confirmed(&mut board, id, &mut call, confirmer, verdict),
        };
        match outcome {
            Ok(()) => drop(board.calls.insert(id.to_owned(), call)),
            Err(error) => {
                self.audit.note(call.entry(
                    id,
                    if verdict == Verdict::Deny { "declined" } else { "refused" },
                    &error.message,
                ));
                call.finish(Err(error.clone()));
                if verdict != Verdict::Deny {
                    return Err(error);
                }
            }
        }
        Ok(())
    }

    /// Stores an approval of the tool. The board is not held meanwhile, since this waits for the disk.
    fn remember(&self, confirmer: &Peer, id: &str, binding: &str) -> Result<()> {
        let (tool, definition, owner, agent) = {
            let mut board = lock(&self.board);
            let call = self.answerable(&mut board, confirmer, id, binding)?;
            (call.tool.clone(), call.definition, call.owner.clone(), call.agent.caller.identity.clone())
        };
        self.registry.approve(tool::split_id(&tool)?.0, |server, approvals| {
            if server.origin().owner == owner {
                approvals.allow(&definition, Some(&agent));
                server.records().iter().filter(|now| *now.hash() == definition).for_each(|now| approvals.accept(now));
            }
            Ok(())
        })
    }

    /// The call that `confirmer` may answer. An attempt that fails leaves it waiting, and is logged.
    fn answerable<'a>(&self, board: &'a mut Board, confirmer: &Peer, id: &str, binding: &str) -> Result<&'a Call> {
        self.expire(board);
        let cause = match board.calls.get(id).map(|call| (call, &call.stage)) {
            Some((call, Stage::Confirming { .. })) if call.agent.id == confirmer.id => {
                "it came over the connection that made the call"
            }
            Some((_, Stage::Confirming { asked, .. })) if asked.binding != binding => {
                "it is for another call or other arguments"
            }
            Some((call, Stage::Confirming { .. })) => return Ok(call),
            _ => "no such confirmation waits; it was answered, expired, was withdrawn, or dates from before a restart",
        };
        let (caller, target) = (&confirmer.caller.identity, board.calls.get(id).map_or("", |call| &call.tool));
        self.audit.note(crate::audit::Entry {
            decision: "answer_refused",
            caller,
            target,
            reason: cause,
            ..Default::default()
        });
        Err(Error::denied(format!("the answer is refused: {cause}")))
    }

    fn send_confirmed(
        self: &Arc<Self>,
        board: &mut Board,
        id: &str,
        call: &mut Call,
        confirmer: &Peer,
        verdict: Verdict,
    ) -> Result<()> {
        let state = self.registry.state();
        let decision = decide(&self.registry, &state, &call.agent.caller, &call.tool)?;
        if *decision.record.hash() != call.definition || decision.server.origin().owner != call.owner {
            return Err(Error::denied(format!("{} changed while the user was asked; call it again", call.tool)));
        }
        let provider = super::provider_of(board, decision.server)?;
        let Stage::Confirming { arguments, .. } =
            std::mem::replace(&mut call.stage, Stage::Running { provider: provider.clone() })
        else {
            return Ok(());
        };
        let reach = match verdict {
            Verdict::Tool => "this tool",
            Verdict::Session => "this session",
            _ => "this call",
        };
        self.audit.require(call.entry(id, "confirmed", &format!("by {}, for {reach}", confirmer.caller.identity)))?;
        if verdict == Verdict::Session {
            let covered = decision.server.visible().map(|record| super::allowance(decision.server, record));
            board.allowed.entry(call.agent.id).or_default().extend(covered);
        }
        self.invoke(board, id, call, &provider, arguments)
    }
}
