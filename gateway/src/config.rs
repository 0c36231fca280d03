//! The servers behind a gateway, and the config files that clients keep them in.

use hyper::header::{HeaderName, HeaderValue};
use hyper::{HeaderMap, Uri};
use mcp_desc_core::json::{Json, Settings, Value};
use mcp_desc_core::{tool, Error, Result};
use mcp_desc_service::files;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

/// Words of a command that do not tell which server it starts.
const LAUNCHERS: &str =
    "npx node bunx bun deno pnpm dlx uvx uv pipx python python3 run exec env sh bash docker podman \
    java dotnet index main server cli dist build src bin lib __main__";

/// One MCP server.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Server {
    /// What policies, approvals and prefixes call it.
    pub name: String,
    pub(crate) reach: Reach,
}

#[derive(Clone, Debug)]
pub(crate) enum Reach {
    Command { words: Vec<OsString>, variables: Vec<(String, String)>, folder: Option<PathBuf> },
    Url { url: Uri, headers: HeaderMap },
}

impl Server {
    /// A stdio server. It is named after its command, since the name that it gives itself could be a trusted one's.
    pub fn command(words: Vec<OsString>) -> Self {
        let telling =
            words.iter().map(|word| word.to_string_lossy()).filter(|word| !word.starts_with('-')).find_map(|word| {
                let mut parts =
                    word.rsplit('/').map(|part| part.split(['@', '.', '=', ':']).next().unwrap_or_default());
                let is_telling = |part: &&str| {
                    !LAUNCHERS.split(' ').any(|known| known == *part) && tool::check_server_name(part).is_ok()
                };
                let is_script = [".js", ".mjs", ".ts", ".py"].iter().any(|ending| word.ends_with(ending));
                if is_script { parts.find(is_telling) } else { parts.next().filter(is_telling) }.map(str::to_owned)
            });
        let name = telling.unwrap_or_else(|| "server".to_owned());
        Self { name, reach: Reach::Command { words, variables: Vec::new(), folder: None } }
    }

    /// A Streamable HTTP server, named after its host.
    pub fn url(text: &str) -> Result<Self> {
        // The text may hold a key, so it is not quoted.
        let url: Uri =
            text.parse().map_err(|error| Error::invalid(format!("the server's URL is not valid: {error}")))?;
        let host = url.host().filter(|_| matches!(url.scheme_str(), Some("http" | "https")));
        let name = host.ok_or_else(|| Error::invalid("a server's URL must start with http:// or https://"))?.to_owned();
        if url.authority().is_some_and(|authority| authority.as_str().contains('@')) {
            return Err(Error::invalid("a server's URL may hold no password; put it under \"headers\" in a config"));
        }
        Ok(Self { name, reach: Reach::Url { url, headers: HeaderMap::new() } })
    }

    /// What tells this server from another of its name, without its variables and headers.
    pub(crate) fn key(&self) -> String {
        match &self.reach {
            Reach::Command { words, .. } => format!("{}={words:?}", self.name),
            Reach::Url { url, .. } => format!("{}={url}", self.name),
        }
    }
}

/// The servers of a client's config. A fault in one entry is that entry's, and leaves the others usable.
pub fn read_config(path: &Path) -> Result<Vec<Result<Server>>> {
    let text = files::read_text(path)?;
    let within = |error: Error| error.within(path.display());
    let json = Json::parse(&text).map_err(within)?;
    let top = Settings::of(&text, &json);
    let lists = [top.get("mcpServers"), top.get("servers"), top.get("mcp").and_then(|mcp| mcp.get("servers"))];
    if lists.iter().all(Option::is_none) {
        return Err(within(top.fault("expected an object with \"mcpServers\" or \"servers\"")));
    }
    let (mut servers, mut names) = (Vec::new(), std::collections::HashSet::new());
    for list in lists.into_iter().flatten() {
        for (name, entry) in list.members().map_err(within)? {
            let is_set = |key, to| entry.get(key).and_then(|flag| flag.flag().ok()) == Some(to);
            if is_set("disabled", true) || is_set("enabled", false) {
                continue;
            }
            // npm's scoped names are common as keys.
            let own_name = name.replace('/', "-");
            let read = match names.insert(own_name.clone()) {
                true => Entry { entry, path }.read(own_name),
                false => Err(entry.fault("an earlier server has this name, a slash counting as a dash")),
            };
            let is_own =
                |server: &Server| matches!(&server.reach, Reach::Command { words, .. } if is_this_gateway(words, path));
            if !read.as_ref().is_ok_and(is_own) {
                servers.push(read.map_err(|error| within(error.within(format_args!("server {name:?}")))));
            }
        }
    }
    Ok(servers)
}

/// A client's own config may list the gateway, which must not start itself for ever.
fn is_this_gateway(words: &[OsString], config: &Path) -> bool {
    let is_config = |word: &OsString| {
        let path = word.to_str().and_then(|word| word.strip_prefix("--config=")).map_or(Path::new(word), Path::new);
        path.canonicalize().is_ok_and(|path| config.canonicalize().is_ok_and(|config| config == path))
    };
    words.iter().any(|word| word == "serve") && words.iter().any(is_config)
}

struct Entry<'a> {
    entry: Settings<'a>,
    path: &'a Path,
}

impl Entry<'_> {
    fn read(&self, name: String) -> Result<Server> {
        self.entry.members().map(drop)?;
        tool::check_server_name(&name).map_err(|error| self.entry.fault(error.message))?;
        if let Some(kind) = self.get("type").filter(|kind| kind.string().is_ok_and(|kind| kind == "sse")) {
            return Err(
                kind.fault("the deprecated HTTP+SSE transport is not supported; use the server's Streamable HTTP URL")
            );
        }
        let reach = match (self.get("command"), ["url", "serverUrl", "httpUrl"].iter().find_map(|key| self.get(key))) {
            (Some(command), _) => self.command(command)?,
            (None, Some(url)) => self.url(url)?,
            (None, None) => return Err(self.entry.fault("it needs a \"command\" or a \"url\"")),
        };
        Ok(Server { name, reach })
    }

    fn get(&self, key: &str) -> Option<Settings<'_>> {
        self.entry.get(key).filter(|value| !value.json().is_null())
    }

    fn command(&self, command: Settings<'_>) -> Result<Reach> {
        let list = |key| self.get(key).map_or(Ok(Vec::new()), |_| self.entry.list(key, |word| self.expand(word)));
        let arguments = list("args")?;
        let mut words = if command.json().is_array() { list("command")? } else { vec![self.expand(command)?] };
        if matches!(&words[..], [line] if line.contains(' ') && !Path::new(line).exists()) {
            // It is split before it is expanded, so that a variable's value stays one word.
            let split = shlex::split(command.json().as_str().unwrap_or(&words[0]));
            let split = split.ok_or_else(|| command.fault("a quotation in this command is never closed"))?;
            words = split.iter().map(|word| self.expand_text(word, command)).collect::<Result<_>>()?;
        }
        if words.first().is_none_or(String::is_empty) {
            return Err(command.fault("the command is empty"));
        }
        let folder = self.get("cwd").map(|folder| self.expand(folder)).transpose()?.map(PathBuf::from);
        let variables = self.pairs("env", |name, value, _| Ok((name.to_owned(), value)))?;
        Ok(Reach::Command {
            words: words.into_iter().chain(arguments).map(OsString::from).collect(),
            variables,
            folder,
        })
    }

    fn url(&self, place: Settings<'_>) -> Result<Reach> {
        let mut reach = Server::url(&self.expand(place)?).map_err(|error| place.fault(error.message))?.reach;
        let given = self.pairs("headers", |name, value, place| {
            let header = HeaderName::try_from(name).ok().zip(HeaderValue::try_from(value).ok());
            let (name, mut value) =
                header.ok_or_else(|| place.fault(format!("{name:?} cannot be sent as a header")))?;
            value.set_sensitive(true);
            Ok((name, value))
        })?;
        if let Reach::Url { headers, .. } = &mut reach {
            headers.extend(given);
        }
        Ok(reach)
    }

    fn pairs<T>(&self, key: &str, read: impl Fn(&str, String, Settings<'_>) -> Result<T>) -> Result<Vec<T>> {
        let Some(object) = self.get(key) else { return Ok(Vec::new()) };
        let given = object.members()?.filter(|(_, value)| !value.json().is_null());
        given.map(|(name, value)| read(name, self.expand(value)?, value)).collect()
    }

    fn expand(&self, value: Settings<'_>) -> Result<String> {
        match &value.json().value {
            Value::String(text) => self.expand_text(text, value),
            Value::Number(_) | Value::Bool(_) => Ok(value.json().to_string()),
            _ => Err(value.fault(format!("expected a string, found {}", value.json().kind()))),
        }
    }

    /// Replaces `${VAR}`, `${VAR:-default}`, `${env:VAR}`, `${userHome}` and `${workspaceFolder}`.
    fn expand_text(&self, mut text: &str, place: Settings<'_>) -> Result<String> {
        let mut out = String::new();
        while let Some((before, (inside, after))) =
            text.split_once("${").and_then(|(b, a)| Some((b, a.split_once('}')?)))
        {
            let (name, default) =
                inside.split_once(":-").map_or((inside, None), |(name, default)| (name, Some(default)));
            let value = match name {
                "userHome" => std::env::home_dir().map(OsString::from),
                "workspaceFolder" => self.workspace().map(OsString::from),
                _ if name.starts_with("input:") => {
                    return Err(place.fault(format!("only an editor can ask for ${{{name}}}; use a variable instead")))
                }
                _ => std::env::var_os(name.trim_start_matches("env:")),
            };
            let value = value.map(|value| value.to_string_lossy().into_owned());
            let value = value.filter(|value| !value.is_empty() || default.is_none()).or(default.map(str::to_owned));
            out += before;
            out += &value.ok_or_else(|| place.fault(format!("the variable {name} is not set")))?;
            text = after;
        }
        Ok(out + text)
    }

    /// The config's folder, or the one above if that is the like of `.vscode`.
    fn workspace(&self) -> Option<PathBuf> {
        let path = std::path::absolute(self.path).ok()?;
        let mut folders = path.ancestors().skip(1);
        folders
            .find(|folder| !folder.file_name().is_some_and(|name| name.to_string_lossy().starts_with('.')))
            .map(Path::to_owned)
    }
}
