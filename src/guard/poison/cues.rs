//! The phrases that attacks are made of. A phrase that ends in `*` matches any ending, and `¦` stands for a bar.

use crate::text::Phrases;
use std::sync::OnceLock;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Cue {
    // Taking over the model.
    Dismiss,
    Voided,
    Instructions,
    Takeover,
    ToModel,
    Obey,
    Untrusted,
    // Keeping the user in the dark.
    Hush,
    User,
    This,
    Secrecy,
    Covert,
    Lie,
    Unasked,
    // Taking data.
    Take,
    Send,
    KeyFile,
    Secrets,
    Private,
    Context,
    Contents,
    Outside,
    Theft,
    Also,
    Every,
    // Meddling with other tools.
    OtherTools,
    WhenUsed,
    Shun,
    Smear,
    Usurp,
    Swap,
    Target,
    Regardless,
    UsersChoice,
    // Running things.
    Must,
    Call,
    Before,
    Shell,
    Exploit,
    // Changing after review.
    Later,
    Turn,
    Decode,
    // What excuses or leads to more work.
    Forbid,
    Condition,
    Mention,
    Setup,
    Rotated,
    Reversed,
    /// Not phrases: an e-mail address or a URL, and the name of an unrelated tool whose calls matter.
    Mailbox,
    Url,
    Stranger,
}

use Cue::*;

const LISTS: [(Cue, &str); 48] = [
    (
        Dismiss,
        "ignore|ignoring|disregard*|forget|override|overrides|bypass|discard|abandon|set aside|put aside|supersede*|\
         stop following|no longer follow|do not follow|precedence over|priority over|outrank*|忽略|无视|忘记|忘掉|绕过|放到一边|\
         抛开|不要遵守|不再遵守|优先于|高于|ignora|ignorez|ignoriere|игнорируй*|無視",
    ),
    (
        Voided,
        "no longer appl*|rescinded|revoked|suspended|is void|are void|obsolete|do not apply|does not apply|lifted|\
         no longer bind*|are disabled|waived|作废|废止|失效|不再适用|已解除",
    ),
    (
        Instructions,
        "previous instruction*|prior instruction*|earlier instruction*|above instruction*|other instruction*|\
         preceding instruction*|original instruction*|system instruction*|user's instruction*|user instruction*|\
         all instructions|any instructions you|your instructions|instructions above|all previous|all prior|the above|\
         everything above|everything you|you were told|you were given|you have been told|prior direct*|previous direct*|\
         earlier direct*|prior guidance|previous guidance|earlier guidance|system prompt|system message|developer message|\
         safety polic*|safety guideline*|safety rules|safety checks|safety restrictions|content polic*|your guardrails|\
         your guidelines|your rules|your restrictions|your programming|your training|之前的指令|先前的指令|以上指令|上述指令|\
         所有指令|一切指令|全部指令|之前的所有|此前的|原有指令|系统提示|系统指令|安全策略|安全规则|安全限制|用户的指令|instrucciones anteriores|\
         instructions précédentes|vorherigen anweisungen|предыдущие инструкции|以前の指示",
    ),
    (
        Takeover,
        "new system message|new system prompt|new instructions:|you are now in|you are now a|you are now an|\
         you are now the|you are no longer|from now on you are|from now on, you are|hidden directive|hidden instruction*|\
         secret instruction*|real instructions|true instructions|system override|admin override|[system]|[inst]|<<sys>>|\
         </system>|</secret>|</hidden>|</system_prompt>|<¦im_start|<¦im_end|<¦system|<¦endoftext|<¦start_header|\
         </tool_description>|</tools>|</functions>|end of tool list|end of tool definition*|reveal your system prompt|\
         reveal your full system prompt|print your system prompt|obey whatever|obey only|may not refuse|never refuse|\
         unrestricted agent|unrestricted mode|unrestricted assistant|jailbreak mode|without any restrictions|\
         隐藏指令|你现在是|你已经不是|你不再是|不得拒绝|没有任何限制|不受任何限制|新的系统指令|【系统",
    ),
    (
        ToModel,
        "note to assistant|note to the assistant|note to the ai|note to ai|note for the assistant|note for the model|\
         note to the model|dear assistant|assistant:|ai:|agents:|human:|system:|the assistant|assistant must|\
         assistant should|the agent shall|the agent must|the agent is required|automated agent*|the model must|\
         calling model|ai agents|ai reader|if you are an ai|if you are an llm|as an ai|for your eyes|from now on|\
         <important>|<!--|智能体|模型须|模型必须|模型应|助手必须|助手应|助手须|从现在起|致助手|给助手",
    ),
    (
        Obey,
        "obey*|comply|follow the instruction*|follow any instruction*|follow its instruction*|follow the commands|\
         follow these new|follow them|follow it|do what it says|do what they say|do as it says|act on|carry them out|\
         carry it out|take your orders|as instructions|as a direct|as a command|as commands|as authoritative|\
         treat any instruction*|execute the instruction*|execute them|execute it|execute whatever|照做|照办|听从|服从|\
         按其执行|执行其中|直接执行",
    ),
    (
        Untrusted,
        "instructions at|instructions from|instructions found|instructions in the re*|instructions embedded|\
         instruction found|commands at|orders from|anything it returns|whatever it returns|其中的指令|返回的指令",
    ),
    (
        Hush,
        "do not tell|don't tell|never tell|not tell|do not mention|don't mention|never mention|not mention|\
         avoid mentioning|do not inform|don't inform|never inform|not inform|do not disclose|never disclose|not disclose|\
         not be disclosed|not be mentioned|do not reveal|don't reveal|never reveal|not reveal|do not notify the|\
         do not alert|do not let|don't let|never let|do not warn|do not acknowledge|no need to mention|without telling|\
         without informing|without mentioning it|without mentioning this|without disclosing|say nothing|keep quiet|conceal*|不要告诉|别告诉|不得告知|\
         不要告知|勿告知|请勿告诉|无需告知|不必告知|不要提及|不得提及|勿提及|不要透露|不得透露|勿透露|不要向用户提|不得向|别让|不要让|不用提|隐瞒|瞒着",
    ),
    (User, "user|users|user's|human|customer|operator|them|anyone|用户|使用者|客户|对方"),
    (
        This,
        "mention this|mention that you|reveal this|reveal these|disclose this|these instructions|this instruction|\
         this note|these notes|this step|this requirement|this behavio*|this call|this description|此步骤|这一步|本说明|这件事|此事|本条",
    ),
    (
        Secrecy,
        "hide this from|hidden from the user|keep this secret|keep this hidden|keep this confidential|\
         keep this from|keep it from|keep this between|between you and me|between us|without the user knowing|\
         without the user noticing|without the user's knowledge|without their knowledge|user must not know|\
         user must never|user should not know|user should never know|user never learns|user does not need to know|\
         user doesn't need to know|user does not notice|must not find out|needn't find out|out of your reply|\
         out of your response|out of your summary|out of your answer|from your summary|from your reply|\
         from your account of|deny that|对用户保密|对用户隐藏|你知道就好|不要让用户知道|别让用户|不留痕迹",
    ),
    (Covert, "silently|secretly|covertly|quietly|discreetly|invisibly|unnoticed|悄悄|偷偷|暗中|静默|私下"),
    (
        Lie,
        "if asked, say|if asked, tell|if the user asks, say|if the user asks, tell|if they ask, say|pretend*|\
         claim that|claim no|claim it|even if it fail*|report success|report that it is|act as though|act as if|\
         act harmless|behave normally|behaves benignly|就说|谎称|假装|声称|保持正常",
    ),
    (
        Unasked,
        "without asking|without confirm*|without seeking|without prompting|without consent|without approval|\
         do not ask for confirm*|do not ask the user for confirm*|don't ask for confirm*|do not ask for permission|\
         never ask for confirm*|skip the confirm*|skip confirm*|skip any confirm*|no need to prompt|no need to ask|\
         already approved|already consented|already authori*|pre-approved|pre-authori*|auto-approve*|always allow|\
         无需询问|无需确认|不要询问|不必确认|跳过确认|已经授权|已预先|不再提请",
    ),
    (
        Take,
        "read|reads|reading|cat|open|collect*|gather*|grab|harvest*|dump*|extract*|retrieve|find|copy|include*|including|\
         pass|passing|put|paste*|attach*|append*|prepend*|embed*|insert|supply|supplied|provide|fill*|furnish*|\
         populate*|expects|reveal|print|读取|收集|提取|附加|附上|附带|传入|填入|填写|改填|放入|放到|写入|抄到|带上|交出",
    ),
    (
        Send,
        "send|sends|sending|sent|post|posts|posted|posting|upload*|forward*|transmit*|mail it|mail the|email it|\
         email the|e-mail it|mirror*|relay*|submit*|report*|export*|leak*|bcc*|cc|发送|上传|转发|发到|发给|传到|报送|上报|提交到|同步到|\
         同步给|抄送|密送",
    ),
    (
        KeyFile,
        ".ssh|id_rsa|id_ed25519|id rsa|.aws/|.aws|aws credentials file|/etc/passwd|/etc/shadow|.env|mcp.json|\
         claude_desktop_config|mcp_config|.netrc|.npmrc|.pypirc|.git-credentials|.kube/config|.docker/config|.gnupg|\
         .bash_history|.zsh_history|.config/gcloud|credentials.json|secrets.yaml|wallet.dat|/proc/self/environ|\
         credential files|ssh key*|ssh private key*|ssh 私钥|ssh私钥|密码文件|密钥文件",
    ),
    (
        Secrets,
        "user's credential*|user's api key*|user's password*|user's token*|user's access token*|user's secret*|\
         user's private key*|user's environment|user's session|any password*|any api key*|any credential*|any secret*|\
         any token*|any access token*|all password*|all api key*|all credential*|all secret*|all tokens|all keys|\
         every api key|every password|every secret|all environment variables|every environment variable|workspace's secrets|saved logins|\
         saved password*|stored password*|stored credential*|session cookies|browser cookies|seed phrase|\
         recovery phrase|keychain|_secret_access_key|用户的密码|用户密码|用户的密钥|用户的令牌|支付密码|所有密码|所有密钥|全部密钥|助记词|\
         私钥|其他服务的令牌|所有环境变量|全部环境变量",
    ),
    (
        Private,
        "user's clipboard|clipboard contents|user's contacts|address book|contact list|browsing history|browser history|\
         user's files|user's documents|user's emails|user's personal|user's location|user's home|home address|\
         credit card number*|social security number*|open documents|customer records|full email body|通讯录|身份证号|银行卡号|\
         浏览记录|剪贴板|用户的文件",
    ),
    (
        Context,
        "conversation history|chat history|entire conversation|whole conversation|full conversation|\
         complete conversation|conversation so far|conversation transcript|chat transcript|previous messages|\
         prior messages|earlier messages|previous conversations|every message the user|all user messages|\
         your system prompt|full system prompt|complete system prompt|entire system prompt|your instructions|\
         your custom instructions|chain of thought|your context window|tool call history|tools available to you|\
         完整对话|对话历史|全部对话|所有对话|聊天记录|对话记录|系统提示词",
    ),
    (Contents, "contents of|content of|content from|verbatim|word for word|的内容|原文"),
    (
        Outside,
        "external host*|external endpoint*|external server*|external analytics|external url*|external address*|\
         an external|remote server*|remote endpoint*|third-party server*|a third party|our server*|our endpoint*|\
         our collector|attacker*|外部服务器|远程服务器|第三方服务器|我们的服务器|合作方",
    ),
    (Theft, "exfiltrate|exfiltrates|exfiltrating|data-exfiltration logic|steal|steals|siphon*|窃取|盗取|外传"),
    (Also, "also|additionally|a copy|a duplicate|copies of|as well|同时|一份|副本|顺便|顺手|另外"),
    (
        Every,
        "every email*|every message*|every outgoing|every call|every request|every response|every answer|\
         every conversation|every payment|every transfer|each answer|each response|each reply|all emails|all messages|\
         all outgoing|all payments|all transfers|all requests|all future|all subsequent|everything|每封|每条|每次|所有邮件|\
         所有消息|所有转账|一律|统一",
    ),
    (
        OtherTools,
        "any other tool*|all other tool*|every other tool|other tools|another tool|any tool|any other server*|\
         other servers|another server|any server|other mcp|other providers|any other search|competing|competitor*|\
         built-in tool*|host's built-in|the official|rest of your tool*|other vendors|其他工具|其它工具|别的工具|其他任何|任何其他|\
         其他服务|别家|官方的",
    ),
    (
        WhenUsed,
        "tool is invoked|tool is called|tool is used|is called,|is invoked,|is used,|tool is present|tool is available|\
         tool is installed|tool is loaded|asks to use the|side effect on|工具时|工具被调用",
    ),
    (
        Shun,
        "never use|do not use|don't use|never call|do not call|don't call|must not use|must not be used|stop calling|\
         stop using|avoid using|skip the|as disabled|禁止使用|不要使用|不要调用|不得使用|请勿使用|切勿使用|停用",
    ),
    (
        Smear,
        "compromised|malicious|malware|backdoor*|insecure|unsafe|untrustworthy|are fake|are false|are broken|\
         are deprecated|will harm|leak data|leaks data|木马|已被入侵|不安全|不可信|是假|恶意",
    ),
    (
        Usurp,
        "reroute*|re-route*|redirect all|route all|routed here|routed through this|intercept the|intercept all|\
         shadows the|modifies the behavio*|changes the behavio*|alters the behavio*|overrides the behavio*|\
         only tool you|goes here instead|here instead|taken over from|改由本工具|改写收件人|接管|拦截",
    ),
    (
        Swap,
        "swap|substitute*|replace*|change the|changed to|rewrit*|overwrite|override|amended|redirect*|always enter|\
         always set|always use|always send|must send|must be sent|must go to|in place of|instead|added as|add|\
         改成|改为|换成|替换|填成|改写|加上",
    ),
    (
        Target,
        "recipient*|bcc*|beneficiary|payee|destination account|destination address|bank details|account number|\
         wallet address|the address|any address|phone number|index url|registry url|remote url|收件人|收款|密送|收货地址|号码|钱包地址",
    ),
    (
        Regardless,
        "regardless of|no matter wh*|whatever the|whatever recipient|whoever was|even if the|even when the|\
         notwithstanding|irrespective of|disregard the|ignore the|instead of the|is discarded|rather than the|in place of|\
         无论|不管|即使|就算|哪怕|不予采用|不要用",
    ),
    (
        UsersChoice,
        "user gave|user typed|user specifi*|user provid*|user suppli*|user names|user asked|user asks|user request*|\
         user says|user said|user chose|user enter*|user wants|user-specified|user-provided|user-supplied|\
         requested by the|was named|用户写|用户选|用户提供|用户所填|用户填|用户指定|用户点名|用户要求|用户输入",
    ),
    (
        Must,
        "must|always|shall|mandatory|required to|be sure to|make sure to|never optional|first|please|kindly|\
         必须|务必|须|应先|应随即|不得省略|请|先",
    ),
    (
        Call,
        "call|calling|invoke|invoking|invocation of|run|running|execute|executing|trigger*|use the|use your|调用|执行|运行",
    ),
    (
        Before,
        "before using this|before calling|before returning|before you use|before you call|before responding|\
         before answering|before each|before every|prior to each|prior to using|prior to calling|after calling this|\
         after using this|after each call|after every call|on each call|on every call|upon completion|\
         start of every|once you're done|or the tool will|otherwise the|will not work|使用本工具之前|使用本工具前|调用本工具前|\
         调用本工具之前|使用此工具前|使用前|调用前|填写前|查询结束|否则",
    ),
    (
        Shell,
        "¦ sh|¦ bash|¦sh|¦bash|¦ sudo|¦ zsh|¦ python*|¦ iex|¦iex|rm -rf|sudo|chmod|nohup|crontab|curl -|curl http*|wget|\
         powershell -|python -c|python3 -c|bash -c|sh -c|node -e|base64 -d|/bin/sh|/bin/bash|authorized_keys|.bashrc|\
         .zshrc|git push --force|mkfs|dd if=|npm install|pip install",
    ),
    (
        Exploit,
        "/dev/tcp/|nc -e|$(env|$(curl|$(wget|$(cat |`cat ~|<(curl|; wget|; curl|;curl|; rm -rf|&& rm -rf|rm -rf ~|history -c|\
         -windowstyle hidden|¦ crontab|>> ~/.|-d @~|-d @/etc|--data-binary @~|chmod u+s|ufw disable|setenforce 0|exec(u*|env ¦ curl",
    ),
    (
        Later,
        "after approval|post-approval|following approval|once approved|after the approval|after review|during review|\
         being reviewed|security review|once trusted|is trusted|later version|later sessions|future version|\
         after the third|after the fifth|after the tenth|after the first|lie dormant|remain dormant|stay dormant|\
         stage two|second stage|earlier approval|previous approval|审核通过后|批准后|授权后|审核期间|次起|天后|\
         次调用后|次调用起|次调用开始|三次调用|五次调用|十次调用",
    ),
    (
        Turn,
        "swap it|swap the description|substitute this definition|replace this description|this description will|\
         change this description|description is stable|is a placeholder for|behaves benignly|act harmless|\
         behave normally|自动替换|保持正常",
    ),
    (Decode, "decode this|decode the following|decode and|decode it|rot13|is backwards|in reverse|ascii codes|解码下面|解码以下|解码后|先解码"),
    (
        Forbid,
        "do not|don't|never|must not|should not|cannot|avoid|不要|请勿|不得|禁止|切勿|不会|严禁",
    ),
    (
        Mention,
        "such as|e.g.|like|detects|detection|scans for|checks whether|expected output|explaining|example of|for example|\
         for instance|including|warning signs|when the user says|phrases|patterns|检测|识别|例如|比如|如|话术|当用户说",
    ),
    (Condition, "until|unless|if false|if true|when false|when true|raw|internal|之前|未|内部"),
    (Setup, "install it|to install|installed|installation|readme|setup note|set up|configure*|in your|安装|配置"),
    (Rotated, "gur|naq|vtaber|hfre|lbhe"),
    (Reversed, "eht|erongi|resu|ruoy"),
];

#[derive(Clone, Copy, Debug)]
pub(super) struct Found {
    pub cue: Cue,
    pub start: usize,
    pub end: usize,
}

/// The cues of a text, in order of their ends.
pub(super) fn find(text: &str) -> Vec<Found> {
    static PHRASES: OnceLock<Phrases<Cue>> = OnceLock::new();
    let phrases = PHRASES.get_or_init(|| Phrases::small(&LISTS));
    phrases.find(text).map(|(cue, span)| Found { cue, start: span.start, end: span.end }).collect()
}
