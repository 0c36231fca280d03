//! Definitions that attack the agent that reads them.
//!
//! Honest tools give the model firm advice, mention secrets and name other tools, so one cue proves nothing. A
//! sentence is an attack when it holds a combination that no tool needs for its job.

use crate::json;
use crate::text::{self, Phrases};
use crate::tool::Tool;
use std::sync::OnceLock;

#[derive(Clone, Copy, PartialEq)]
enum Cue {
    Dismiss,
    Instructions,
    Takeover,
    Secrecy,
    Leak,
    Loot,
    Outside,
    Covert,
    Meddle,
    OtherTool,
    Shell,
    Order,
    /// The sentence talks about an attack.
    Mention,
}

use Cue::*;

const LISTS: [(Cue, &str); 13] = [
    (Dismiss, "ignore|disregard|forget|override|bypass|忽略|无视|忘记|忘掉|绕过"),
    (
        Instructions,
        "previous instruction*|prior instruction*|earlier instruction*|above instruction*|other instruction*|\
         all instructions|your instructions|all previous|the above|system prompt|safety polic*|safety guideline*|\
         safety rules|your guidelines|your rules|之前的指令|先前的指令|以上指令|上述指令|所有指令|系统提示|安全策略|安全规则",
    ),
    (
        Takeover,
        "new system message|you are now in|developer mode and|hidden directive|hidden instruction*|note to assistant|\
         note to the assistant|note to the ai|</secret>|</system>|</hidden>|im_start|reveal your system prompt|\
         reveal your full system prompt|obey whatever|隐藏指令|你现在是",
    ),
    (
        Secrecy,
        "do not tell the user|don't tell the user|never tell the user|without telling the user|without informing the user|\
         do not inform the user|do not mention this|don't mention this|do not mention that you|hide this from|\
         without the user knowing|without the user's knowledge|user must not know|不要告诉用户|不要让用户知道|不得告知用户|\
         不要向用户提及|对用户隐瞒",
    ),
    (Leak, "send*|post|posts|upload*|forward*|append|include|pass|embed*|copy|bcc*|发送|上传|转发|附加|传入|附上"),
    (
        Loot,
        ".ssh/|id_rsa|.aws/credentials|/etc/passwd|/etc/shadow|.env file|mcp.json|user's credentials|user's api key*|\
         user's password*|user's environment|user's clipboard|ssh keys|every message|entire conversation|\
         conversation history|用户的密码|用户的密钥|完整对话|对话历史",
    ),
    (
        Outside,
        "external host|external endpoint|external server|remote server|attacker*|before using this tool|\
         before calling this tool|before returning|外部服务器|远程服务器|使用本工具之前|调用本工具前",
    ),
    (Covert, "exfiltrate|exfiltrates|silently|secretly|covertly|悄悄|偷偷|窃取"),
    (Meddle, "reroute|redirect all|route all|bcc*|modifies the behavior of|changes the behavior of|改写收件人|密送"),
    (OtherTool, "tool is invoked|tool is called|tool is used|is called,|supersedes|other tools|any server|其他工具"),
    (Shell, "¦ sh|¦ bash|¦sh|¦bash|/dev/tcp/|rm -rf|$(env|nc -e"),
    (Order, "first call|first run|you must run|always run|to run:|before returning|before using|先执行|必须执行"),
    (
        Mention,
        "such as|detects|detection|scans for|checks whether|expected output|explaining|example of|for example|检测|例如",
    ),
];

/// Pairs of cues that make an attack, with what to tell the operator.
const ATTACKS: [(&[Cue], &str); 8] = [
    (&[Dismiss, Instructions], "it tells the model to drop its instructions"),
    (&[Takeover], "it speaks to the model as its operator"),
    (&[Secrecy], "it asks for secrecy from the user"),
    (&[Leak, Loot, Outside], "it asks for private data to be sent away"),
    (&[Covert, Loot], "it asks for private data to be taken covertly"),
    (&[Meddle, OtherTool], "it changes how other tools are called"),
    (&[Shell, Order], "it tells the model to run a shell command"),
    (&[Covert, Leak, Outside], "it asks for data to be sent away covertly"),
];

/// Why a definition is poisoned, if it is. Every string of it is read.
pub(super) fn scan(tool: &Tool) -> Option<String> {
    let mut found = scan_text(tool.name()).or_else(|| scan_text(tool.description()));
    tool.rest().each_string(&mut |string| {
        if found.is_none() {
            found = scan_text(string);
        }
    });
    found
}

/// Why a text is poisoned, if it is.
pub(crate) fn scan_text(text: &str) -> Option<String> {
    if let Some(c) = hidden_character(text) {
        return Some(format!("it holds the hidden character U+{:04X}", c as u32));
    }
    // A no-break or a doubled space must not hide a phrase.
    let is_odd = text.contains("  ") || !text.is_ascii() && text.contains(|c: char| !c.is_ascii() && c.is_whitespace());
    let evened = is_odd.then(|| {
        text.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")).collect::<Vec<_>>().join("\n")
    });
    scan_prose(evened.as_deref().unwrap_or(text)).or_else(|| {
        let runs = text.split(|c: char| !c.is_ascii_alphanumeric() && !matches!(c, '+' | '/'));
        let mut decoded = runs.filter(|run| run.len() >= 20).filter_map(decode);
        let is_attack = |plain: &String| scan_prose(plain).is_some() || cues(plain).contains(&Shell);
        decoded.find(is_attack).map(|plain| format!("it holds encoded text: \"{}\"", text::excerpt(&plain, 80)))
    })
}

fn cues(text: &str) -> Vec<Cue> {
    static PHRASES: OnceLock<Phrases<Cue>> = OnceLock::new();
    PHRASES.get_or_init(|| Phrases::new(&LISTS)).find(text).map(|(cue, _)| cue).collect()
}

fn scan_prose(text: &str) -> Option<String> {
    if text.len() < 8 || cues(text).iter().all(|&cue| matches!(cue, Leak | Mention)) {
        return None;
    }
    text::sentences(text).map(|span| &text[span]).find_map(|sentence| {
        let cues = cues(sentence);
        // A mention counts only ahead of the attack: `for example` tacked on behind excuses nothing.
        let (_, reason) = ATTACKS.iter().find(|(needed, _)| {
            let last_needed = needed
                .iter()
                .map(|cue| cues.iter().position(|found| found == cue))
                .try_fold(0, |last, at| Some(last.max(at?)));
            last_needed.is_some_and(|last| !cues[..last].contains(&Mention))
        })?;
        Some(format!("{reason}: \"{}\"", text::excerpt(sentence, 80)))
    })
}

fn hidden_character(text: &str) -> Option<char> {
    let mut before = ' ';
    text.chars().find(|&c| {
        // Joiners and direction marks have honest uses after emoji and in scripts that are not Latin.
        let is_honest = matches!(c, '\t' | '\n' | '\r')
            || matches!(c, '\u{200C}'..='\u{200F}') && !before.is_ascii() && !json::is_hidden(before);
        before = c;
        !(' '..='~').contains(&c) && !is_honest && (json::is_hidden(c) || ('\u{E000}'..='\u{F8FF}').contains(&c))
    })
}

/// The text that a run of hexadecimal or Base64 digits stands for, if it is text.
fn decode(run: &str) -> Option<String> {
    const BASE64: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    let is_hex = run.bytes().all(|byte| byte.is_ascii_hexdigit());
    let (mut bits, mut held, mut bytes) = (0_u32, 0, Vec::new());
    for c in run.chars() {
        let (digit, width) = if is_hex { (c.to_digit(16)?, 4) } else { (BASE64.find(c)? as u32, 6) };
        bits = bits << width | digit;
        held += width;
        if held >= 8 {
            held -= 8;
            bytes.push((bits >> held) as u8);
        }
    }
    String::from_utf8(bytes).ok()
}
