//! A client's connection, which is made anew when it has broken.

use super::inbox::{Inbox, Note};
use crate::caller::Roles;
use crate::protocol::{self, Done, Reply, Request, Welcome};
use crate::transport::{EventSink, Link, Lost, Transport};
use mcp_desc_core::{Code, Result};
use serde::de::DeserializeOwned;
use std::sync::mpsc::Sender;
use std::sync::Arc;

pub(super) struct Connection {
    transport: Arc<dyn Transport>,
    roles: Roles,
    notes: Option<Sender<Note>>,
    open: Option<(Box<dyn Link>, Arc<Inbox>)>,
    /// What a new connection must ask again, with the server that each request serves, if any.
    standing: Vec<(Option<String>, Vec<u8>)>,
}

pub(super) fn answer<T: DeserializeOwned>(reply: &[u8]) -> Result<T> {
    protocol::decode::<Reply<T>>(reply)?.into()
}

impl Connection {
    pub fn new(transport: Arc<dyn Transport>, roles: Roles, notes: Option<Sender<Note>>) -> Self {
        Self { transport, roles, notes, open: None, standing: Vec::new() }
    }

    /// The open connection, made now if need be.
    pub fn open(&mut self) -> Result<&mut (Box<dyn Link>, Arc<Inbox>)> {
        let open = match self.open.take().filter(|(_, inbox)| !inbox.is_closed()) {
            Some(open) => open,
            None => self.connect()?,
        };
        Ok(self.open.insert(open))
    }

    fn connect(&self) -> Result<(Box<dyn Link>, Arc<Inbox>)> {
        let inbox = Arc::new(Inbox::new(self.notes.clone()));
        let mut link = self.transport.connect(inbox.clone())?;
        let hello = protocol::encode(&Request::Hello { version: protocol::VERSION, roles: Some(self.roles) });
        answer::<Welcome>(&link.exchange(&hello).map_err(|lost| lost.error)?)?;
        if self.notes.is_some() {
            link.expect_events()?;
        }
        for (_, request) in &self.standing {
            match answer::<Done>(&link.exchange(request).map_err(|lost| lost.error)?) {
                Err(error) if error.code == Code::ServiceFailure => return Err(error),
                Err(error) => log::error!("not restored after reconnecting: {error}"),
                Ok(_) => {}
            }
        }
        Ok((link, inbox))
    }

    /// Sends a request, once more on a new connection if the old one proves broken and that cannot do it twice.
    /// `prepare` is called with each connection before the request goes over it.
    pub fn exchange(
        &mut self,
        request: &[u8],
        repeatable: bool,
        mut prepare: impl FnMut(&mut dyn Link, &Arc<Inbox>) -> Result<()>,
    ) -> Result<Vec<u8>> {
        let mut is_retry = false;
        loop {
            let (link, inbox) = self.open()?;
            prepare(link.as_mut(), inbox)?;
            let Lost { error, maybe_delivered } = match link.exchange(request) {
                Ok(reply) => return Ok(reply),
                Err(lost) => lost,
            };
            inbox.close();
            self.open = None;
            if is_retry || maybe_delivered && !repeatable {
                return Err(error);
            }
            is_retry = true;
        }
    }

    /// Keeps a request for new connections, in place of any earlier one for the same server.
    pub fn keep(&mut self, server: Option<String>, request: Vec<u8>) {
        self.standing.retain(|(earlier, kept)| *kept != request && (earlier.is_none() || *earlier != server));
        self.standing.push((server, request));
    }

    pub fn serves(&self, server: &str) -> bool {
        self.standing.iter().any(|(served, _)| served.as_deref() == Some(server))
    }

    pub fn forget(&mut self, server: &str) {
        self.standing.retain(|(served, _)| served.as_deref() != Some(server));
    }

    pub fn close(&mut self) {
        self.open = None;
    }
}
