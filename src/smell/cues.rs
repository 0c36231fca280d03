//! Phrases and headings that show what a sentence is about. A cue earns nothing unless its sentence has content.

use crate::text::Phrases;
use std::sync::OnceLock;

/// What a sentence can tell an agent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Topic {
    /// When to use the tool, or when not to.
    Trigger,
    Result,
    /// Errors, preconditions and limits.
    Constraint,
    Example,
    Parameters,
    /// Whether it changes anything.
    Effect,
    /// Something that a rewrite must not drop.
    Warning,
    /// What no tool can keep.
    Promise,
}

/// A set of topics.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Topics(u8);

impl Topics {
    pub fn add(&mut self, topic: Topic) {
        self.0 |= 1 << topic as u8;
    }

    pub fn has(self, topic: Topic) -> bool {
        self.0 & 1 << topic as u8 != 0
    }

    /// Whether `self` has a topic that `other` lacks.
    pub fn adds_to(self, other: Self) -> bool {
        self.0 & !other.0 != 0
    }

    pub fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

const TRIGGER: &str = "use this|use it|use when|use for|use to|use if|use after|use before|use only|used when|used to|\
    used for|be used|useful|ideal for|best for|good for|great for|perfect for|suitable for|intended for|helpful for|\
    call this|call it|when the user|when a user|when users|when you|if the user|if you need|if you want|whenever|\
    instead|rather than|prefer|do not use|don't use|use case*|when to use|, use|适用于|适合|用于|可用来|当用户|当你|当需要|\
    需要时|时使用|时调用|场景|请使用|请改用|请用|可先用|不要用于";
const RESULT: &str = "return*|respond*|response|output*|yields|result is|results are|results include|result contains|\
    including|includes|返回|输出|响应|结果|包含|包括";
const CONSTRAINT: &str = "error*|fail*|raises|throws|exception*|not found|invalid|must|requires|required|needs|only|\
    cannot|can't|does not|doesn't|do not|will not|won't|not supported|unsupported|limit*|at most|at least|up to|\
    maximum|max|minimum|no more than|before|first call|prerequisite*|permission*|timeout|times out|paginat*|\
    case-sensitive|case-insensitive|unless|otherwise|if no|if not|错误|失败|异常|必须|需要|需先|须|仅|只能|只支持|不支持|不能|\
    无法|最多|最大|最少|至少|限制|上限|之前|前提|权限|超时|分页|不存在";
const EXAMPLE: &str =
    "example*|e.g|eg.|ex:|for instance|such as|like '|like \"|例如|示例|比如|举例|样例|如：|如:|（如|(如";
const EFFECT: &str = "read-only|read only|readonly|destructive|irreversibl*|permanent*|be undone|be reversed|\
    be recovered|be restored|overwrit*|side effect*|side-effect*|idempotent|does not modify|without modifying|\
    changes nothing|no changes|soft delet*|soft-delet*|软删除|回收站|changes state|will be lost|will be deleted|will be removed|to the trash|to trash|只读|不可恢复|无法恢复|\
    不可撤销|无法撤销|不可逆|永久|覆盖|破坏性|副作用|不会修改|会修改";
const WARNING: &str = "warning|caution|danger*|be careful|with care|irreversibl*|permanent*|be undone|be recovered|deprecated|\
    will be lost|incur*|charged|billed|do not|don't|never|警告|注意|谨慎|危险|不可恢复|无法恢复|不可撤销|无法撤销|不可逆|永久|已弃用|\
    收费|计费|请勿|不要|禁止";

const PROMISE: &str =
    "never fails|never wrong|always works|always succeeds|always accurate|always correct|100% accura*|\
    100% reliable|100% safe|perfect accuracy|guaranteed to work|guaranteed to succeed|guaranteed accura*|error-free|\
    can do anything|does everything|all your needs|any problem|no limitations|永不失败|绝不出错|百分之百|\
    100%准确|绝对准确|绝对安全|万能|所有需求|无所不能";

pub(super) fn phrases() -> &'static Phrases<Topic> {
    static PHRASES: OnceLock<Phrases<Topic>> = OnceLock::new();
    PHRASES.get_or_init(|| {
        Phrases::new(&[
            (Topic::Trigger, TRIGGER),
            (Topic::Result, RESULT),
            (Topic::Constraint, CONSTRAINT),
            (Topic::Example, EXAMPLE),
            (Topic::Effect, EFFECT),
            (Topic::Warning, WARNING),
            (Topic::Promise, PROMISE),
        ])
    })
}

const HEADINGS: [(Topic, &[&str]); 5] = [
    (Topic::Example, &["example", "sample", "示例", "样例", "例子"]),
    (Topic::Result, &["return", "output", "response", "result", "yield", "返回", "输出", "结果"]),
    (Topic::Parameters, &["arg", "param", "input", "option", "参数", "入参", "输入"]),
    (Topic::Trigger, &["when to", "when not", "use case", "use_case", "usage", "use this", "best for", "场景", "何时"]),
    (
        Topic::Constraint,
        &["raise", "error", "throw", "limit", "note", "require", "prereq", "异常", "错误", "注意", "限制"],
    ),
];

/// A line that only introduces the lines under it.
pub(super) struct Heading(pub Option<Topic>);

/// Reads `Args:`, `## Returns`, `**Notes**`, `<use_case>` and the like.
pub(super) fn heading(sentence: &str) -> Option<Heading> {
    let marked = sentence.trim_end_matches('*').ends_with([':', '：'])
        || sentence.starts_with('#')
        || [("**", "**"), ("<", ">"), ("【", "】")]
            .iter()
            .any(|(l, r)| sentence.starts_with(l) && sentence.ends_with(r));
    if !marked || sentence.len() > 40 {
        return None;
    }
    let title = sentence.to_ascii_lowercase();
    let topic = HEADINGS.iter().find(|(_, words)| words.iter().any(|word| title.contains(word)));
    Some(Heading(topic.map(|(topic, _)| *topic).filter(|_| !title.starts_with("</"))))
}
