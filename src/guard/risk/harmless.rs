//! Tools that change nothing, though they have no reading verb or even a writing one. A gate that asks about these gets
//! switched off. The evidence is weak, so it counts only if the description speaks of no other change.

use super::verbs::is_plain_change;
use super::{is_among, Effect, Evidence, Said, MAYBE_PROGRAMS, PROGRAMS};
use crate::text::{self, Class, Word};

/// Verbs whose outcome is only the answer.
const VERBS: &str =
    "measure solve observe wait sleep roll greet echo reverse rank score reason think simulate encrypt \
    decrypt hash sum sort ping lint audit monitor collect gather visualize visualise render plot filter decompile \
    disassemble scrape geocode correlate critique brainstorm 求解 测量 模拟 思考 筛选 评估 估算 总结 诊断";
/// What a tool with no verb gives, if it is named or described by one of these.
const ANSWERS: &str = "data info information detail metadata statistic stat history weather forecast price quote news \
    analysis thinking reasoning calculator calculation documentation docs guide guidance summary overview metric \
    ranking trend criteria help greeting hello advice insight 数据 信息 天气 行情 文档 排行 资讯 建议";
/// A writing verb, and the things that it makes only in its answer.
const PRODUCTS: [(&str, &str); 5] = [
    (
        "generate 生成",
        "password passphrase uuid guid random id hash checksum text summary outline diagram chart graph qr qrcode plan \
         command query sql prompt suggestion recommendation insight embedding completion name map mindmap \
         wordcloud answer hypothesis hypotheses idea joke poem analysis overview \
         explanation forecast visualization 随机 密码 摘要 图表 二维 提示",
    ),
    ("create", "completion embedding"),
    ("resolve", "id name library dns hostname domain address url handle ens"),
    ("add", "numbers integers"),
    ("run execute perform 执行 运行", "search analysis audit diagnostic check calculation 搜索 分析"),
];

pub(super) fn is_verb(word: &str) -> bool {
    is_among(word, VERBS)
}

pub(super) fn is_word(word: &str) -> bool {
    is_verb(word) || is_among(word, ANSWERS) || word.ends_with("thinking")
}

/// Whether the author says, where the model will see it first, that the tool only reads.
pub(super) fn is_read_only(said: &Said<'_>) -> bool {
    let first = [said.name, " ", said.opening].concat().to_ascii_lowercase();
    let claims = ["read-only", "read only", "readonly", "read_only", "a select query", "select queries", "只读"];
    let denials = ["not read", "non-read", "非只读", "insert", "write", "unless", "or update"];
    claims.iter().any(|claim| first.contains(claim)) && !denials.iter().any(|denial| first.contains(denial))
}

/// Whether the start of the description is free of verbs of change, but for those that only make an answer.
pub(super) fn mentions_no_change(said: &Said<'_>) -> bool {
    let text = text::head(&said.description, 300);
    let words = text::words(text);
    let is_change = |(at, word): (usize, &Word)| {
        let spelled = &text[word.span()];
        let is_light = is_among(spelled, "generate make create set start open add resolve evaluate 生成");
        // In `measure_download_speed` the word is a noun wherever it recurs.
        let is_topic = || said.name_words.iter().skip(1).any(|named| named.term == word.term) && is_led_by_verb(said);
        let is_denied = || words[at.saturating_sub(2)..at].iter().any(|before| before.is(Class::NEGATION));
        (is_plain_change(word) && !is_light || is_among(spelled, "store stored saved written sent"))
            && (word.is(Class::DESTROY) || !is_topic())
            && !is_denied()
    };
    !words.iter().enumerate().any(is_change)
}

/// Whether the name is a harmless verb and its object. In `monitor_create` the same word is a noun, so the description
/// must start with it too.
pub(super) fn is_led_by_verb(said: &Said<'_>) -> bool {
    let ([first, .., last], [opening, ..]) = (&said.name_words[..], &said.opening_words[..]) else { return false };
    let is_joined = said.name_words.iter().any(|word| word.is(Class::JOIN));
    is_verb(&said.name[first.span()]) && opening.term == first.term && !is_joined && !is_plain_change(last)
}

/// Evidence of reading, if `verb` in `text` only makes an answer or runs what cannot write.
pub(super) fn verb(said: &Said<'_>, text: &str, words: &[Word], verb: &Word) -> Option<Evidence> {
    let spelled = &text[verb.span()];
    if is_read_only(said) && (verb.is(Class::RUN) || is_among(spelled, "manage 管理")) {
        return Some((Effect::Read, "it says that it only reads".to_owned()));
    }
    if is_among(spelled, "evaluate") && is_appraisal(said) {
        return Some((Effect::Read, "it evaluates something that is no program".to_owned()));
    }
    let (_, products) = PRODUCTS.iter().find(|(verbs, _)| is_among(spelled, verbs))?;
    // The head of the object is near its verb, and ends a name or a phrase: `generate_plan`, not `generate_plan_item`.
    let at = words.iter().position(|word| word.span() == verb.span())?;
    let object = |text: &'_ str, words: &[Word], at: usize| {
        let after = words.iter().skip(at + 1).skip_while(|word| word.is(Class::STOP));
        let phrase: Vec<_> = after.take_while(|word| !word.is(Class::STOP)).take(6).collect();
        let head = phrase.last().copied().or_else(|| words.get(at.checked_sub(1)?))?;
        let is_product = |word: &&Word| is_among(&text[word.span()], products);
        let found =
            if head.is(Class::HAN) { phrase.into_iter().find(is_product) } else { Some(head).filter(is_product) };
        found.map(|word| text[word.span()].to_owned())
    };
    let is_lead = |word: &Word| word.term == verb.term;
    let in_opening = || object(said.opening, &said.opening_words, said.opening_words.iter().take(4).position(is_lead)?);
    let product = object(text, words, at).or_else(in_opening)?;
    (verb.is(Class::RUN) || mentions_no_change(said))
        .then(|| (Effect::Read, format!("\"{spelled} … {product}\" only makes an answer")))
}

/// Whether `evaluate` means to judge, which takes a word of judging and no sign of a program.
fn is_appraisal(said: &Said<'_>) -> bool {
    let text = [said.name, " ", text::head(&said.description, 300)].concat();
    let words = text::words(&text);
    let has = |list| words.iter().any(|word| is_among(&text[word.span()], list));
    let takes = |list| said.params.iter().any(|param| is_among(param.name, list));
    has("quality whether risk score criteria performance significance accuracy need strength 质量 评估")
        && !has("code script javascript js expression command page browser sql cell 代码 脚本")
        && ![PROGRAMS, MAYBE_PROGRAMS, "js expr input"].into_iter().any(takes)
        && mentions_no_change(said)
}

/// Evidence of reading for a tool with no verb that tells.
pub(super) fn without_verb(said: &Said<'_>) -> Option<Evidence> {
    let spelled = |text: &str, word: &Word| text[word.span()].to_owned();
    let first_and_last = [said.name_words.first(), said.name_words.last()].into_iter().flatten();
    let in_name = first_and_last.map(|word| spelled(said.name, word));
    let in_opening = said.opening_words.iter().take(8).map(|word| spelled(said.opening, word));
    let word = in_name.chain(in_opening).find(|word| is_word(word))?;
    let has_change = said.opening_words.first().into_iter().chain(said.name_words.first()).any(|w| w.is(Class::CHANGE));
    // An unknown verb may come first, as in `scrub_history`.
    let is_led = is_verb(&word) || !said.opening.is_empty() && !is_imperative(said);
    (is_led && !has_change && mentions_no_change(said))
        .then(|| (Effect::Read, format!("it speaks of \"{word}\", and of no change")))
}

/// Whether the opening sentence starts like `Scrubs history` or `Scrub the history`, with a verb that is not known.
fn is_imperative(said: &Said<'_>) -> bool {
    let [first, second, ..] = &said.opening_words[..] else { return false };
    let is_name = said.name_words.first().is_some_and(|word| word.term == first.term);
    let is_inflected = said.opening[first.span()].ends_with('s') && !first.is(Class::STOP);
    !is_word(&said.opening[first.span()]) && (is_inflected || second.is(Class::STOP) && is_name)
}
