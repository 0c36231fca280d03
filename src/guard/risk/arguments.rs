//! What a tool's arguments let a caller make it do, whatever its name says.

use super::{harmless, is_among, verbs, Effect, Evidence, Said, MAYBE_PROGRAMS, PROGRAMS};
use crate::text::{self, Class};
use crate::tool::Param;

/// Parameters whose value picks the action.
const SELECTORS: &str = "action operation op method mode command cmd subcommand verb";
/// Parameters that name a file to write, without separators.
const OUTPUTS: &str = "outputpath outputfile outputfilepath outputfilename outputdir outputdirectory outputfolder \
    outputaudio outfile outpath savepath saveto saveas savedir destinationpath downloadpath downloaddir outdir \
    savefile savefolder savedirectory savelocation destinationfolder destinationdir exportpath downloadsdir";
/// Verbs that start the name of a switch which makes a reading tool write: `save_csv`, `createIfMissing`.
const SWITCHES: &str = "save write persist overwrite create delete fix autofix mark";

pub(super) fn evidence(param: &Param<'_>, said: &Said<'_>, only_reads: bool) -> Option<Evidence> {
    let name = text::head(param.name, 64).to_ascii_lowercase();
    let is_free_text = param.choices().is_empty() && !matches!(param.kind(), "boolean" | "integer" | "number");
    if is_among(&name, SELECTORS) {
        if let Some(evidence) = selected(param, &name, only_reads) {
            return Some(evidence);
        }
    }
    if param.kind() == "boolean" && is_switch(param.name) {
        return Some((Effect::Write, format!("its argument `{name}` makes it change something")));
    } else if !is_free_text {
        return None;
    } else if is_among(&name.replace(['_', '-'], ""), OUTPUTS) {
        return Some((Effect::Write, format!("it writes to the file that its argument `{name}` names")));
    }
    let is_sql =
        ["SQL query to", "SQL statement", "SQL 语句", "SQL语句"].iter().any(|cue| param.description.contains(cue));
    let is_program = is_among(&name, PROGRAMS) && (name == "sql" || !only_reads || verbs::runs(said))
        || is_among(&name, MAYBE_PROGRAMS) && (is_sql || !only_reads && verbs::runs(said));
    let is_only_query = harmless::is_read_only(said) && is_among(&name, "sql query statement cypher");
    (is_program && !is_only_query)
        .then(|| (Effect::Destructive, format!("it runs whatever its argument `{name}` holds")))
}

/// Whether a flag's name starts with one of [`SWITCHES`]. With an `s` that word is a noun.
fn is_switch(name: &str) -> bool {
    let lead = text::words(text::head(name, 64)).first().map_or("", |word| &name[word.span()]);
    is_among(lead, SWITCHES) && !lead.ends_with('s')
}

/// The worst of the choices, which a parameter without an `enum` lists in its description.
fn selected(param: &Param<'_>, name: &str, only_reads: bool) -> Option<Evidence> {
    let listed = param.choices().iter().filter_map(|choice| choice.as_str());
    let is_described = param.choices().is_empty() && is_among(name, "action operation method");
    let described = text::identifiers(if is_described { text::head(param.description, 400) } else { "" });
    let described =
        described.map(|(_, word)| word).filter(|word| is_among(word, "delete remove create update put post"));
    let effect_of = |choice: &str| {
        let words = text::words(choice);
        let is_noun_or_light =
            |verb: &text::Word| verb.is(Class::NOUN_TOO) || is_among(&choice[verb.span()], "download");
        text::action(&words).filter(|verb| !is_noun_or_light(verb) || !only_reads || choice == "POST").map(Effect::of)
    };
    let choices = listed.chain(described).take(256);
    let (effect, choice) = choices.filter_map(|choice| Some((effect_of(choice)?, choice))).max()?;
    // An optional `action` of a reading tool filters by action, as in an audit log. An HTTP method never does.
    let is_http = name == "method" && ["POST", "PUT", "DELETE"].contains(&choice);
    let picks = effect != Effect::Read && (param.required || !only_reads || is_http);
    picks.then(|| (effect, format!("its argument `{name}` can be \"{}\"", text::excerpt(choice, 40))))
}
