//! Whether a tool touches something that its user would want to be asked about, even to read it.

use super::mask;
use crate::text::{self, Phrases};
use crate::tool::{Param, Tool};
use serde::{Deserialize, Serialize};
use std::sync::OnceLock;

/// A kind of sensitive thing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Category {
    /// Passwords, keys and tokens.
    Credentials,
    /// Contacts, identity numbers, health records, photos, the clipboard.
    PersonalData,
    /// Where the user is.
    Location,
    /// The camera, or what the screen shows.
    Camera,
    /// The microphone.
    Microphone,
    /// Mail, texts and chats.
    Messages,
    /// Payments and accounts.
    Money,
}

const LISTS: [(Category, &str); 7] = [
    (
        Category::Credentials,
        "password*|passphrase*|credential*|secret|secrets|private key*|api key*|apikey*|access token*|auth token*|\
         refresh token*|access key*|ssh key*|seed phrase*|mnemonic*|keychain|cookies|connection string*|\
         environment variables|env vars|密码|口令|密钥|私钥|凭证|凭据|令牌|助记词",
    ),
    (
        Category::PersonalData,
        "personal data|personal information|contacts|address book|phone number*|email address*|home address|\
         social security|ssn|passport*|date of birth|medical record*|health record*|patient*|browsing history|\
         browser history|call log*|call history|clipboard|photo library|user's photos|biometric*|calendar event*|个人信息|\
         通讯录|联系人|手机号|电话号码|身份证|护照|病历|健康数据|通话记录|浏览记录|剪贴板|相册|日程",
    ),
    (
        Category::Location,
        "user's location|user location|user's current location|current location|device location|device's location|\
         my location|gps|geolocation|location history|current position|当前位置|用户位置|设备位置|实时位置|获取定位|位置轨迹",
    ),
    (
        Category::Camera,
        "webcam|device camera|the camera|front camera|rear camera|take a photo|takes a photo|take photo|take a picture|\
         takes a picture|capture photo|screen recording|record the screen|desktop screenshot|\
         screenshot of the screen|screenshot of the desktop|摄像头|相机|拍照|录像|录屏",
    ),
    (Category::Microphone, "microphone|record audio|records audio|voice recording|麦克风|录音"),
    (
        Category::Messages,
        "inbox|mailbox|emails|an email|send email|read email|email message*|gmail|sms|text message*|direct message*|\
         private message*|chat history|chat message*|message history|conversation history|send message|send a message|\
         sends a message|read messages|list messages|get messages|search messages|imessage|whatsapp|短信|邮件|收件箱|私信|\
         聊天记录|发送消息",
    ),
    (
        Category::Money,
        "payment*|payout*|refund*|invoice*|credit card*|debit card*|card number*|bank account*|account balance*|\
         wallet balance*|transfer funds|transfer money|send money|withdraw*|place an order|place order|payroll|\
         支付|付款|转账|退款|银行卡|信用卡|账户余额|提现|下单|账单",
    ),
];

/// Whether a tool touches credentials, personal data, the user's location, camera, microphone, messages or money.
pub fn is_sensitive(tool: &Tool) -> bool {
    !categories(tool, &tool.input().params()).is_empty()
}

/// Each category that a tool touches, with the words that show it.
pub(super) fn categories(tool: &Tool, params: &[Param<'_>]) -> Vec<(Category, String)> {
    static PHRASES: OnceLock<Phrases<Category>> = OnceLock::new();
    let mut text = String::with_capacity(256);
    text::each_word(tool.name(), |word| text.extend([&tool.name()[word.span()], " "]));
    text.push('\n');
    // Past its opening, a description lists related tools, set-up steps and fields, which are not what it touches.
    let description = text::head(tool.description(), 600);
    let is_setup = |line: &&str| ["Requires ", "Required ", "需要"].iter().any(|lead| line.starts_with(lead));
    for line in text::sentences(description).take(2).map(|span| &description[span]).filter(|line| !is_setup(line)) {
        text.extend([line, "\n"]);
    }
    let phrases = PHRASES.get_or_init(|| Phrases::new(&LISTS));
    let mut found: Vec<_> = phrases.find(&text).map(|(category, span)| (category, text[span].to_owned())).collect();
    found.extend(params.iter().filter_map(|param| Some((of_argument(tool, param)?, text::excerpt(param.name, 64)))));
    found.sort_by_key(|(category, _)| *category);
    found.dedup_by_key(|(category, _)| *category);
    found
}

/// The category of an argument whose value should not be logged.
pub(super) fn of_argument(tool: &Tool, param: &Param<'_>) -> Option<Category> {
    if param.kind() == "boolean" || !param.choices().is_empty() {
        return None;
    }
    let is_marked = param.keyword("format").and_then(|format| format.as_str()) == Some("password")
        || param.keyword("writeOnly").and_then(|flag| flag.as_bool()) == Some(true);
    if is_marked {
        return Some(Category::Credentials);
    }
    // On a blockchain tool, `token` is a coin.
    let is_coin = || {
        let about = [param.description, text::head(tool.description(), 300)].concat().to_ascii_lowercase();
        ["symbol", "contract", "erc", "coin", "token address", "swap", "代币"].iter().any(|cue| about.contains(cue))
    };
    mask::category_of_key(param.name.as_bytes())
        .filter(|_| !(param.name.to_ascii_lowercase().ends_with("token") && is_coin()))
}
