//! What can be made of a line that is no message. If it was an answer, someone would otherwise wait for ever.

pub(super) enum Salvage<'a> {
    /// A message, after something that was printed without a line end.
    Message(&'a str),
    /// An answer to this request that is not JSON, as when Python writes `NaN`.
    AnswerTo(u64),
    Nothing,
}

pub(super) fn of(line: &str) -> Salvage<'_> {
    let outcome = ["\"result\"", "\"error\""].iter().filter_map(|key| line.find(key)).min();
    let start =
        ["{\"jsonrpc\"", "{\"id\"", "{\"result\"", "{\"method\""].iter().filter_map(|lead| line.find(lead)).min();
    match (start, outcome) {
        _ if !line.contains("\"jsonrpc\"") => Salvage::Nothing,
        (Some(start @ 1..), _) if !line.starts_with('{') && crate::rpc::Message::parse(&line[start..]).is_ok() => {
            Salvage::Message(&line[start..])
        }
        (_, Some(outcome)) => {
            // Only an id before the outcome or at the very end is the envelope's.
            let before =
                line[..outcome].split_once("\"id\"").map(|(_, after)| after.split(',').next().unwrap_or_default());
            let last = || line.rsplit_once("\"id\"")?.1.strip_suffix('}');
            let id = before.or_else(last).and_then(|id| id.trim_matches([':', ' ', '"']).parse().ok());
            id.map_or(Salvage::Nothing, Salvage::AnswerTo)
        }
        _ => Salvage::Nothing,
    }
}
