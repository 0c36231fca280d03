//! What kind of word a word is.
//!
//! Verbs are matched as written, since `delete` is an action and `deleted` is not. Empty words are matched by stem.

use rust_stemmers::{Algorithm, Stemmer};
use rustc_hash::FxHashMap;
use std::sync::OnceLock;

/// A set of word classes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Class(u32);

impl Class {
    /// Grammar: `the`, `的`.
    pub const STOP: Self = Self(1);
    /// True of any tool: `data`, `various`, `操作`.
    pub const GENERIC: Self = Self(1 << 1);
    /// Praise: `powerful`, `强大`.
    pub const BOAST: Self = Self(1 << 2);
    pub const READ: Self = Self(1 << 3);
    pub const WRITE: Self = Self(1 << 4);
    pub const DESTROY: Self = Self(1 << 5);
    /// Runs something, so what it does depends on what it is given.
    pub const RUN: Self = Self(1 << 6);
    /// A verb that is as often a noun: `order`, `comment`.
    pub const NOUN_TOO: Self = Self(1 << 7);
    /// A verb with the third person's `s`, or a plural.
    pub const WITH_S: Self = Self(1 << 8);
    /// Joins two actions: `and`, `或者`.
    pub const JOIN: Self = Self(1 << 9);
    pub const NEGATION: Self = Self(1 << 10);
    pub const NUMBER: Self = Self(1 << 11);
    pub const HAN: Self = Self(1 << 12);
    /// A Han pair that is in the lexicon.
    pub const KNOWN: Self = Self(1 << 13);
    /// A Han pair that straddles two words.
    pub const SEAM: Self = Self(1 << 14);
    /// Generic in prose, but in a tool's name the thing that it works on: `task`, `order`.
    pub const THING: Self = Self(1 << 15);
    /// A verb that changes something.
    pub const CHANGE: Self = Self(Self::WRITE.0 | Self::DESTROY.0 | Self::RUN.0);
    pub const VERB: Self = Self(Self::READ.0 | Self::CHANGE.0);

    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    pub fn any(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

impl std::ops::BitOr for Class {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

const STOP: &str = "a about above across after again against all along also am among an and another any are around \
    as at be because been before being below between both but by can could did do does doing done down during e each \
    eg either else etc even ever every for from further g had has have having he her here his how i ie if in into is \
    it its itself just may me might more most much must my neither no nor not of off on once only onto or other \
    others otherwise our out over own per please s same shall she should so some such t than that the their them then \
    there therefore these they this those though through thus to too under until up upon us very via was we well were \
    what whatever when whenever where whether which while who whom whose why will with within without would yet you \
    your 一个 一些 一种 这个 这些 那个 该 可以 能够 以及 或者 并且 如果 以便 通过 根据 进行 对于 关于 其他 所有 我们 你的 您的 是否";
const STOP_HAN: &str = "的了和与及或是在为把被将从对该此这那其之等也都就并请吗呢我你您它";
const GENERIC: &str = "ability able accomplish accordingly achieve action actually additional aim allow always \
    anything applicable appropriate approach argument args arise aspect assist available basically behave behavior \
    behaviour benefit call capability capable careful case certain choice circumstance common consider context \
    correct could data deliver depend describe description design desire detail different diverse effect enable \
    ensure error essentially everything example exception expect experience fail failure feature feel find fine \
    follow free function functionality general give given goal good great handle happen help helper helpful ideal \
    important include indeed information info input intend invoke involve item job keep kind know let like lot make \
    manner many matter mcp mind multiple necessary need needs normal note numerous objective object obtain occur \
    offer often operation option optional order outcome output overall param parameter particular pass perform \
    possible practice precondition prerequisite problem process proper provide purpose raise range really related \
    relevant remember require requirement respond response result return right scenario see serve several simple \
    simply situation something sometimes sort specific specify standard stuff success successful suit suitable \
    support sure take task thing throw tool type typical usage use useful user usual utility utilize valid value \
    variety various want way wide work workflow wrong \
    accurate advanced built circumstance content format structure aid anyone assistant boost business come comprehensive craft daily developer \
    documentation done enhance essential everyday everyone expert facilitate fast get go goes improve leverage \
    limitation little look maximize meet modern nice overview part people productivity professional quality quick ready \
    rely rich single smart solution streamline suppose technology thorough time today toolkit try unexpected vary \
    工作 业务 应用 广泛 性能 相应 出现 快速 准确 方便 有效 提升 效率 解决 方案 专业 全面 丰富 先进 智能 合适 适当 正确 确保 各项 任何 \
    工具 功能 操作 数据 信息 相关 各种 各类 多种 不同 使用 用于 提供 支持 需要 需求 帮助 用户 处理 结果 返回 参数 示例 例如 错误 失败 成功 \
    可能 场景 情况 指定 特定 内容 适用 适合 调用 输入 输出 实现 完成 任务 注意 一般 通常 满足 体验 设计 旨在 遵循 实践 必要 必须 时候 具体 详细 非常";
const THINGS: &str = "assistant business call case context developer documentation time description design error feature function goal item job note object \
    operation option order parameter problem process range response scenario task type usage user value workflow";
const BOAST: &str = "amazing awesome best blazing brilliant convenient conveniently easily easy effective effectively \
    efficient efficiently effortless effortlessly elegant excellent exceptional fantastic flawless flawlessly \
    flexible incredible incredibly innovative intuitive outstanding perfect perfectly powerful reliable reliably \
    remarkable revolutionary robust seamless seamlessly smoothly sophisticated superb superior ultimate unmatched \
    unparalleled versatile wonderful 强大 灵活 无缝 高效 最佳 最好 完美 卓越 轻松 便捷 领先 一流 极致 优秀 出色 稳健 可靠";
const READ: &str = "analyse analyze ask assess browse calculate classify compare compute convert decode describe \
    detect determine diagnose discover display encode enumerate examine explain explore extract fetch find get \
    identify inspect interpret list look lookup obtain parse peek predict provide query read recommend retrieve \
    return search see show suggest summarise summarize tell translate validate verify view multiply subtract divide \
    recognize transcribe fetching getting querying retrieving searching \
    获取 查询 查看 查找 搜索 检索 列出 读取 显示 展示 返回 统计 计算 分析 检查 解析 比较 对比 转换 翻译 识别 预测 推荐 浏览 校验 验证 提取 提供 查";
const READ_OR_NOUN: &str = "check count diff estimate forecast grep preview status 列表 详情";
const WRITE: &str = "accept acknowledge activate add adjust allocate append apply approve assign associate attach \
    authenticate authorize boot broadcast buy capture change checkout click clone configure confirm connect create \
    deploy disconnect dispatch download drag duplicate edit enable enroll fill follow generate grant hover import init \
    initialize initialise initiate insert install invite join launch login logout make manage migrate modify mount \
    move navigate notify open paste pause pay pin press promote provision publish put reassign register reject \
    reload rename renew reopen reorder reply reprioritize reserve resize resolve resume retry save scroll select sell send set \
    setup start submit subscribe swipe switch sync toggle trigger unarchive undo unlock unpin update upgrade upload \
    upsert withdraw write 创建 新建 新增 添加 增加 修改 更新 编辑 写入 设置 保存 发送 发布 上传 下载 提交 安装 启动 开启 打开 部署 导入 导出 \
    移动 复制 注册 登录 支付 购买 转账 下单 预订 同步 生成 插入 绑定 切换 点击 管理 授权 回复 分享 拨打 升级 初始";
const WRITE_OR_NOUN: &str = "archive backup book build comment commit complete copy deposit draft export flag fork forward label link \
    lock mark merge mint order patch place play post pull purchase push record refresh refund release request scale schedule \
    share sign stage star store swap tag tap trade transfer type vote 配置 记录 备份 连接";
const DESTROY: &str = "abort ban cancel clean cleanup clear deactivate del delete deprovision deregister destroy \
    detach disable discard dismiss drop erase evict flush halt invalidate kick kill overwrite prune purge reboot \
    remove replace reset restart restore revert revoke rm rmdir rollback shutdown stop suspend terminate truncate \
    unassign uninstall unlink unpublish unregister unset unsubscribe wipe 删除 移除 清除 清空 清理 销毁 擦除 抹掉 抹除 卸载 重置 覆盖 撤销 \
    取消 终止 停止 关机 重启 禁用 注销 回滚 替换 吊销 删";
const DESTROY_OR_NOUN: &str = "trash";
const CLOSE: &str = "close 关闭";
const RUN: &str = "eval evaluate exec execute invoke rerun spawn 执行 运行";
const RUN_OR_NOUN: &str = "bash call run shell";
const FACTUAL_ADVERBS: [&str; 10] =
    ["recurs", "perman", "async", "alphab", "month", "random", "anomal", "assemb", "multip", "readon"];
const JOIN: &str = "and or then also 并且 然后 以及 或者";
const NEGATION: &str = "cannot never no nor not t without 不会 不能 无法 不可 不要 请勿 禁止";

struct Lexicon {
    written: FxHashMap<&'static str, Class>,
    stems: FxHashMap<String, Class>,
}

fn lexicon() -> &'static Lexicon {
    static LEXICON: OnceLock<Lexicon> = OnceLock::new();
    LEXICON.get_or_init(|| {
        let lists = [
            (STOP, Class::STOP),
            (GENERIC, Class::GENERIC),
            (BOAST, Class::BOAST),
            (READ, Class::READ),
            (READ_OR_NOUN, Class::READ | Class::NOUN_TOO),
            (WRITE, Class::WRITE),
            (CLOSE, Class::WRITE | Class::NOUN_TOO),
            (WRITE_OR_NOUN, Class::WRITE | Class::NOUN_TOO),
            (DESTROY, Class::DESTROY),
            (DESTROY_OR_NOUN, Class::DESTROY | Class::NOUN_TOO),
            (RUN, Class::RUN),
            (RUN_OR_NOUN, Class::RUN | Class::NOUN_TOO),
            (JOIN, Class::JOIN),
            (NEGATION, Class::NEGATION),
        ];
        let mut written = FxHashMap::<_, Class>::default();
        for (list, class) in lists {
            for word in list.split_whitespace() {
                let entry = written.entry(word).or_default();
                *entry = *entry | class;
            }
        }
        let stemmer = Stemmer::create(Algorithm::English);
        let stems = |list: &'static str, class| list.split_whitespace().map(move |word| (word, class));
        let stems = stems(GENERIC, Class::GENERIC).chain(stems(THINGS, Class::GENERIC | Class::THING));
        Lexicon { written, stems: stems.map(|(word, class)| (stemmer.stem(word).into(), class)).collect() }
    })
}

/// The classes of a lower-case word.
pub(super) fn of_english(word: &str, stem: &str) -> Class {
    if word.bytes().all(|byte| byte.is_ascii_digit()) {
        return Class::NUMBER;
    }
    // `quickly`, `properly`: how well is no information.
    if word.len() > 6 && word.ends_with("ly") && !FACTUAL_ADVERBS.iter().any(|start| word.starts_with(start)) {
        return lexicon().written.get(word).copied().unwrap_or_default() | Class::GENERIC;
    }
    let lexicon = lexicon();
    let verb = |base: Option<&str>| lexicon.written.get(base?).filter(|class| class.any(Class::VERB)).copied();
    let inflected = || {
        let with_y = word.strip_suffix("ies").map(|base| format!("{base}y"));
        verb(word.strip_suffix('s')).or_else(|| verb(word.strip_suffix("es"))).or_else(|| verb(with_y.as_deref()))
    };
    let class = lexicon.written.get(word).copied().or_else(|| Some(inflected()? | Class::WITH_S)).unwrap_or_default();
    class
        | lexicon
            .stems
            .get(stem)
            .copied()
            .filter(|_| class.any(Class::GENERIC) || !class.any(Class::CHANGE))
            .unwrap_or_default()
}

/// The classes of one or two Han characters.
pub(super) fn of_han(pair: &str) -> Class {
    match lexicon().written.get(pair) {
        Some(&class) => class | Class::KNOWN,
        None if pair.chars().any(|c| STOP_HAN.contains(c)) => Class::STOP,
        None => Class::default(),
    }
}
