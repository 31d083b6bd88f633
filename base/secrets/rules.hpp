// What a credential looks like, in any tool and any language.
//
// The patterns are PCRE2's, over bytes. They ignore letter case and blanks, and ^ and $ are a
// line's ends. tests/unit/mask_test.cpp counts their errors.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <utility>

#include "base/secrets/credentials.hpp"

namespace reprise::credential {

/// The vaguer a rule's context, the more the value itself must look like a credential.
enum class Look : std::uint8_t {
  any,
  literal,     ///< No placeholder, variable or file.
  phrase,      ///< Nor a sentence, or a credential's name.
  made_up,     ///< Nor a plain word, code, or a standard such as sha256.
  stands_out,  ///< Nor short, or words joined into a name.
  random,
};

/// A value is `literal` unless the first matches, a `phrase` unless the second does too, and so on.
inline constexpr auto doubts = std::to_array<std::string_view>({
    R"re(\A(?: \*\*\* | (?:[-*.+\#_?!:=|>\s]|xx++)*+\z | \d{1,3}\z | <[^>]*(?:>|\z)(?<![\d!]) | ` | %[sdvqw@(] | …\z | urn: | %\w+%\z
      | \\?\$(?: \( | \{(?!\w+:[-=][^}$]) | env: | (?-i:[A-Z\d_]*|[a-z_]+|[a-z]+(?:[A-Z][a-z]+)+)\z )
      | [{\#]\{ | \{\D*\z | process\.env | os\.(?:environ|getenv) | env[:(\[] | (?:your|my)[-_\ ]\D*\z
      | \.\.?/ | ~/ | \$HOME/ | file: | @\. | id= | /(?-i:(?!.*[A-Z].*\d|.*\d.*[A-Z]))
      | \S*\.(?:pem|key|crt|pub|p12|jks|json|txt|ya?ml|toml|gpg|asc|env|md|sh|py|[jt]s|example)\z
      | (?-i:[A-Z_]*(?:TOKEN|PASSWORD|KEY|SECRET))\z | .*:\z
      | (?: {filler} | a|true|false|yes|no|off|none|null|nil|undefined|empty|blank|unset|missing|n/a
          | required|requires|optional|invalid|incorrect|wrong|expired|denied|failed|ok|hidden|todo
          | redacted|masked|unknown|unchanged|changed|enabled|disabled|tbd|flag|option|argument|here
          | parameter|field|value|str|string|text|bytes|int|integer|number|bool|boolean|any|object
          | varchar|char|secretstr|await|new|include|omit|same-origin|write|read|inherit )[.,!?]*\z ))re",
    R"re(\A(?=.*\s) .*\b(?:{filler}|password|token|key|required|invalid|missing)\b
      | \A(?=\D*(?:pass|token|secret|key|auth|pwd))
        (?: (?-i:[a-z]+(?:[A-Z][a-z]+|[-_][a-z]+)+|[A-Z][a-z]+) | password|passphrase|token|secret )\z)re",
    R"re(\A.{0,3}\z | \s | :// | \$\{ | \\ | \A[^a-z]*[^a-z\d][^a-z]*\z | \A\#[\da-f]{3,8}\z
      | \A(?! .*\d | .+[!\#%&*^@$~+][^!*] | (?-i:(?:.*?[a-z][A-Z](?![a-z]{3})){3}) )
      | \A[&*!(\[{$@]*[a-z_](?:[a-z_.:>?-]*\d{0,3}){1,2}[(\[<] | \A[\d.]+[a-z]{1,3}\z
      | \A\( | \A(?-i:(?:Test|Benchmark)[A-Z]{1,4}[a-z]+\w{9})
      | \A(?: sha|md|utf|base|oauth|[rhep]s|ed|aes|rsa|ecdsa|x|u?int|float|bytes|python|node|java|cp
          | latin|http|ipv|tls|gpio|argon|pbkdf|pkcs|iso|rfc|ts|win|windows|v|line|step|phase|round )
        -?\d[\d.]*[a-z]{0,2}(?:[-_.][\w.-]*)?\z)re",
    R"re(\A.{0,5}\z | \A(?: (?:[a-z]++\d{0,5}|\d{1,5}) (?:[-_./:]++|\z) ){2,}+\z
      | \A(?=.*[a-z]{5}) (?: (?:[a-z]++\d{0,5}|[a-z\d]{1,4}) (?:[-_./:]++|\z) ){2,}+\z)re",
    R"re(\A.{0,7}\z | : | \A(?! (?:.*?[a-z]\d){3} | (?-i:(?:.*?[a-z][A-Z](?![a-z]{3})){3})
      | (?!(?-i:.*[a-z]{5})) (?: (?:.*?[a-z]\d){2} | (?=.{16}).*\d ) ))re",
});

/// Parts of patterns. Each may use those after it.
inline constexpr auto terms = std::to_array<std::pair<std::string_view, std::string_view>>({
    // Names, by how surely their values are credentials.
    {"{vague}",
     R"re({telling} | (?<!public|public.|pub|pub.|primary.|foreign.|sort.|cache.|hot|mon|tur
      |idempotency.|partition.|signing)key{variant} | (?<![a-z])(?:sig|signature|sid|seed|session_?id(?={=}(?!\S{0,40}-))){variant})re"},
    {"{telling}",
     R"re({sure} | (?: (?<!page|page.|next|next.)token | (?<!existing|existing.)secret | (?<!by|com|ask|sur)pass
      | (?<![a-z])(?:auth|creds|credentials?|t?otp|pat|jwt|hmac|bearer|session\ cookie)
      | (?-i:(?<=[A-Z\d]_)(?<!PUBLIC_|PRIMARY_|SORT_|CACHE_|PARTITION_|STORAGE_)KEY) ){variant})re"},
    {"{sure}", R"re((?: {password} | (?<=[a-z\d][-_])(?<!existing.)secret
      | (?=key|token|secret|pass) (?<= api|access|secret|private|auth|license|encryption|master|app|client
          | refresh|admin|db|smtp|account|store|require | api.|access.|secret.|private.|auth.|license.
          | signing.|encryption.|master.|app.|client.|refresh.|bot.|admin.|root.|db.|smtp.|mail.|ftp.
          | redis.|deploy.|webhook.|jwt.|account.|store.|become. ) (?:key|token|secret|pass) ){variant})re"},
    {"{password}",
     R"re(pass(?:word|wd|phrase|code|wort) | pwd | (?<![a-z])(?:pw|psk|senha|heslo|parola)
      | mnemonic | (?:recovery|backup)\ code | kennwort | contraseña | mot\ de\ passe | wachtwoord | hasło | lösenord | şifre
      | ароль | 密码 | 密碼 | パスワード | 비밀번호)re"},
    {"{variant}",
     R"re((?:[-_]?(?:prod|production|dev|test|staging|live|local|old|new|base|value|data
      |hex|b64|string|confirmation|\d))*+ (?![a-z\d_]|-\w))re"},

    // What stands between a name and its value.
    {"{=}", R"re(\\?["'\]*`]{0,3}+ \h*+ (?::\h*[&\w.<>\[\]]++\h(?==))?+
      (?:=>|:=|->|：|=(?!=)|:(?![-:]|//)) (?:\*\*\h)?+ \h*+)re"},
    {"{is}",
     R"re((?:\h(?:is|was|to|as|be|ist|lautet|est|es|é|è|era):?\h | \h?(?:是|为|は|[:=—]|：)\h?)\h*+)re"},
    // In a shell, or in a list of arguments.
    {"{next}", R"re(\\?["']?,\h*+(?=\\?["']) | \\?["']?\h++)re"},
    {"{arguments}", R"re(\b[^\n|;&]{0,200}?[\h"'])re"},

    // A match is only what follows \K.
    {"{value}", R"re({quoted} | \\?["']?+{bare})re"},
    {"{quoted}", R"re([brfuNE@]?(\\?["'`]) (?![\s),;]) \K
      (?: '\\'' | (?<!')'' | (?!\g-1)\\?+. )++ (?=\g-1(?![a-z\d])))re"},
    {"{bare}", R"re(\K(?> (?: \\\h | (?! [&;,](?:[\w.-]{0,40}+[=:]|\W|$|User\h) | \\[rn] | </ )
      [^\s"'`\xE3-\xEF] )+ (?<![.?)\]}\\]) ))re"},
    {"{word}",
     R"re((?=[^\s"'`]{0,99}+(?![^\s"'`])) (?=[^\s\d]*+\d|\S+[!\#%&*^@$]\w) (?=\S*[a-z]) (?<![^\s"'`(\x80-\xFF]))re"},
    {"{filler}",
     R"re(the|an|this|that|these|those|my|your|our|its?|it's|i|we|you|they|is|are|was|were|be
      |been|has|have|does|don't|doesn't|not|never|always|must|should|will|would|can|cannot|can't|may
      |and|or|but|so|if|when|because|to|of|in|on|at|for|from|with|without|by|as|than|please|only|also)re"},
});

/// How many bytes before a sign a match may begin.
enum class Reach : std::uint8_t { near = 2, far = 64 };

struct Rule {
  /// It is tried only where a text has one of these. Each is in lower case, of 3 bytes or more.
  std::string_view signs;
  Look look = Look::any;
  std::string_view pattern;  ///< It matches the value, after a \K.
  Reach reach = Reach::near;
  TextKind kind = TextKind::prose;
};

#define REPRISE_PASSWORD_SIGNS                                                          \
  "pass|pwd| pw|_pw|-pw|pw=|pw:|pw |psk|senha|heslo|parola|mnemonic|recovery c|backup " \
  "c|kennwort|contrase|wachtwoord"                                                      \
  "|mot de p|hasło|lösenord|şifre|ароль|密码|密碼|パスワード|비밀번호"
inline constexpr std::string_view password_signs = REPRISE_PASSWORD_SIGNS;
inline constexpr std::string_view name_signs = REPRISE_PASSWORD_SIGNS
    "|key|token|secret|auth|cred|otp|_pat|jwt|hmac|bearer|session|sig=|signature|sid=|seed";
#undef REPRISE_PASSWORD_SIGNS

/// Its sign is any long run of letters and digits.
inline constexpr std::size_t rule_for_long_words = 0;

inline constexpr auto rules = std::to_array<Rule>({
    // By their shape. A hash, a UUID, a linker's symbol and a name in camel case are none.
    {"", Look::any,
     R"re((?<![\w.-]) (?-i: (?!_Z|sha\d+-|Test|Benchmark|(?:toolu|call|req|msg)_) (?=[\w-]{24}) (?=(?:[A-Za-z_-]*+\d){2})
      (?=[\dA-Z_-]*+[a-z]) (?=(?:[a-z\d_-]*+[A-Z]){3}) (?!(?:[\w-]*?[a-z]{4}[a-z]*+){3}|(?:[^\W_]*+[-_]){4})
      [\w-]++ ) (?![(]|\.\w))re",
     Reach::far},
    {"ghp_|gho_|ghs_|ghu_|ghr_|github_pat|glpat-|glrt-|gldt-|glsa_|sk-|k_live|k_test|whsec_|xox|"
     "xapp-"
     "|akia|asia|aiza|gocspx|ya29.|eyj|npm_|hf_|pypi-|hvs.|dop_v1|shpat_|sg.|tskey-|dckr_|lin_api|"
     "sbp_"
     "|nfp_|gsk_|r8_|dapi|pmak-|atatt|sntrys|pul-|age-secret|swmtkn|squ_|sqp_|dp.st|xai-|key-",
     Look::any,
     R"re((?<![\w-]) (?=[\w.-]{16}) (?-i: (?: gh[pousr]_|github_pat_|gl(?:pat|rt|dt)-|glsa_|sk-
      |[sr]k_(?:live|test)_|whsec_|xox[bpas]-|xapp-|A[KS]IA(?!_)|AIza|GOCSPX-|ya29\.|eyJ|npm_|hf_|pypi-
      |hvs\.|dop_v1_|shpat_|SG\.|tskey-|dckr_pat_|lin_api_|sbp_|nfp_|gsk_|r8_|dapi|PMAK-|ATATT|sntrys_
      |pul-|AGE-SECRET-KEY-|SWMTKN-|sq[up]_|dp\.st\.|xai-|key-(?=[a-z\d]{32}) )
      (?=[a-z_.-]*+[A-Z\d]) (?![a-z]++[-_][a-z]++\d?(?:[-_][a-z]++\d?)*+\b) [\w.-]*\w ))re"},
    {" private key", Look::any, R"re(BEGIN[\w\ ]{0,20}\ PRIVATE\ KEY(?:\ BLOCK)?-----(?:\s|\\n)++\K
      ( (?:Proc-Type|DEK-Info):.*+ | [a-z\d+/=]{40,}+ | [a-z\d+/=]++(?=\r?$|\\n|["']|\h*-----) )
      (?:(?:\s|\\n)++(?-1))*+)re",
     Reach::far},

    // In an address.
    {"://", Look::phrase,
     R"re(://[^\s/:@"']{0,99}+:(?!\d{1,5}[/,])\K[^\s"']{1,200}?(?=@[\w\[(${][^\s@/"']*+(?!@)))re"},
    {"://", Look::stands_out, R"re(://\K[\w-]{12,}+(?=:?@))re"},
    {"@tcp(|@unix(", Look::literal, R"re(\w:(?!//)\K[^\s"':]{1,100}?(?=@(?:tcp|unix)\())re",
     Reach::far},
    {"sqlplus|sqlldr|impdp|expdp|oracle:", Look::literal,
     R"re((?:(?:sqlplus|sqlldr|impdp|expdp){arguments}|oracle:\w+:)\w+/\K[^\s@]{1,99}(?=@))re"},
    {"/services/t|/webhook", Look::made_up,
     R"re(/(?:services(?=/T)|webhooks?)/\K(?=[\w/-]*\d)[\w/-]{25,}+)re"},

    // After a name: in a shell or a query, in quotes, to the end of a setting, and anywhere else.
    {name_signs, Look::literal, R"re({telling}(?-i:(?<=[A-Z\d]))=(?!=){value})re"},
    {name_signs, Look::literal, R"re((?:(?<![\w-])-|[?&])[\w.-]{0,40}?{telling}=(?!=){value})re",
     Reach::far},
    {name_signs, Look::phrase, R"re({sure}(?:{=}|\h+(?=N?\\?["'])){quoted})re"},
    {name_signs, Look::phrase, R"re({sure}(?:=|:(?!-)\h*+)\K[^\s"'`(\[<.&*>,;:\\)\x80-\xFF]{1,99}+
      (?=\h*(?:$|\#|\\n)|["'&]|;\S|\h\w+=|\h-))re"},
    {name_signs, Look::phrase,
     R"re(^\h*+[\w-]{0,40}?(?: {sure}\h++=\h*+\K\w++ | (?:passphrase|mnemonic):\h*+\K[a-z\ ]++ )$)re",
     Reach::far},
    {name_signs, Look::made_up, R"re({sure}{=}{value})re"},
    {name_signs, Look::stands_out, R"re({telling}(?:{=}|\h+(?=\\?["'`])){value})re"},
    {name_signs, Look::random, R"re({vague}(?:{=}|\h+){value})re"},
    // XML, and a name and a value that are members of their own.
    {name_signs, Look::phrase,
     R"re({telling}(?: >\K[^<\n]++(?=</) | ["']?[\s,{]++["']?(?:value|default){=}{value} ))re"},

    // In a sentence.
    {name_signs, Look::made_up,
     R"re({sure}(?:\h(?:for|of|on|to|für|des|der|del?|della|du|do|da|pour|para|per|van|voor|от|для)(?:\h[^\s.,]++){1,4}?)?{is}{value})re"},
    {password_signs, Look::phrase,
     R"re({password}(?:\h(?:for|of)(?:\h[^\s.,]++){1,4}?)?{is}(?=["']){quoted})re"},
    {password_signs, Look::stands_out,
     R"re({password}(?![\w-])(?:(?!\.\h|user\h|[(=;]).){1,50}?(?<!the\h|\hin\h|\ha\h){word}{bare})re"},
    {password_signs, Look::made_up,
     R"re({password}\h(?-i:(?=\S{0,99}?[A-Z])(?=\S{0,99}?[a-z])){word}{bare})re"},
    {password_signs, Look::stands_out,
     R"re({word}["'`]?{bare}(?=["'`]?\h(?:as|is|for)\h(?:the|my|your|our)\h(?:\w++\h)?{password}(?:$|[.,;!]|\h{filler}\h)))re",
     Reach::far},
    {name_signs, Look::random, R"re({vague}(?:(?!\.\h|[=;\\]|commit|id\b).){1,40}?{word}{bare})re"},
    {"pin|otp|cvv", Look::any,
     R"re((?<![a-z])(?!\Apin:)(?:pin|t?otp|cvv)(?:\hcode)?(?:\hfor(?:\h\w++){1,4}?)?
      (?:{is}|{=})["']?\K\d{4,8}(?![\w-]|\.\d))re"},
    {"login|log in|logged in|sign in|signin|cred|account|admin|user", Look::stands_out,
     R"re((?: (?:log(?:ged)?\ ?in|sign\ ?in|creds|credentials|account)\b.{0,40}?(?:\h[\w.@-]++(?:\h/\h|[/:])|\hwith\h)
      | \b(?:admin|user\w*+:?\h[\w.@-]++)\h/\h ) ["'`]?\K(?=\S{0,99}?\d)[^\s"'`/.,:]++(?![/:]|\.\w))re"},

    // In a header.
    {"authorization", Look::phrase,
     R"re(authorization(?:{=}|["'],\h*)[f\\]?["'`]?(?:basic|bearer|token|bot|api-?key|key|ntlm|ssws)\h++
      (?=[^\s"']*+(?:["']|$)|\S{0,99}?(?:\d|(?-i:[a-z][A-Z]))){bare})re"},
    {"bearer |auth ", Look::stands_out, R"re((?:bearer|(?-i:\bAUTH))\h++{value})re"},
    {"cookie| -b ", Look::literal,
     R"re((?:cookie{=}|curl{arguments}-b\h++)\\?["']?(?=[^"'\n]{0,300}?=(?=[^\s;\d]*+\d)[^\s;]{8})
      \K[\w.-]++=[^\s"'`]*+(?:(?<=;)\h[^\s"'`]++)*+)re"},

    // After a flag. In prose, a plain word that a sentence follows is none.
    {name_signs, Look::phrase,
     R"re((?<![\w-])--?+(?!ask-|no-|with-|use-|show-|skip-|from-|secret\h\w+\h)[\w-]{0,40}?{telling}{next}(?![-<>|&]|\\?['"]?\{)
      (?:(?=\\?["']|\S{0,99}?\d)|(?!.{0,60}?\h{filler}\h)){value})re",
     Reach::far},
    {" -u|-su|-ku|-lu|--user|--proxy-user|-creds|-auth|--cert| -a ", Look::literal,
     R"re([\h"'](?: -[sfkLv]{0,3}u | -a | --?(?:proxy-)?user | --?auth | --[\w-]*creds | --cert )(?:=|{next})?\\?["']?
      (?!\d++:\d++\b|(\w++):\g-1\b)\w[\w.@\\-]*+(?::(?!//)|[%,](?=\S{0,99}?\d)){bare})re",
     Reach::far},
    {"mysql|mariadb|7z |7za|rar ", Look::literal,
     R"re(\b(?:mysql\w*|mariadb|7za?|(?:un)?rar){arguments}(?-i:-p){value})re"},
    {"sshpass|mongo|cqlsh|cypher-|login|security|useradd|redis-|valkey-|sqlcmd|bcp |zip "
     "|ipmitool|mosquitto|ldap|nuget"
     "|openssl|ssh-keygen|snmp|codecov|oathtool|signtool|xfreerdp",
     Look::literal,
     R"re(\b(?-i: (?: (?:sshpass(?=\h-p)\b\h|(?:mongo\w*|cqlsh|cypher-shell|login|security|useradd){arguments})-p
      | (?:redis|valkey)-\w+{arguments}-a | (?:sqlcmd|bcp|(?:un)?zip|ipmitool|mosquitto_\w+){arguments}-P
      | (?:ldap\w+|security){arguments}-w | (?:nuget|openssl){arguments}-[kK](?!ey) | ssh-keygen{arguments}-[NP]
      | snmp\w+{arguments}-[AX] | codecov{arguments}-t | oathtool{arguments}-b | (?:signtool|xfreerdp){arguments}/p:? )
      (?:{next})?+ ) (?!-|\d{1,5}\b){value})re"},
    {" -u |--user", Look::made_up,
     R"re(\h(?:-u|--user(?:name)?){arguments}-p{next}(?!-|[\d:.]++(?!\S)){value})re"},
    {"-pass", Look::literal, R"re(-pass\w*\h++["']?pass:{bare})re"},

    // As the argument of a command that sets one or logs in, or on its standard input.
    {name_signs, Look::phrase,
     R"re((?: (?<![\w./])(?:setx?|config|(?-i:ENV))(?:\h-[\w-]++)*+\h["']?[\w./:-]{1,60}?(?<!/){telling}
      | ^\h*requirepass | \b(?:login|user|connect|-u)\h\S++\hpass(?:word)?(?!.{0,60}?\h{filler}\h) ){next}(?!-){value})re",
     Reach::far},
    {name_signs, Look::stands_out, R"re((?<=[\w-]){sure}\h++(?!-){value})re"},
    {"secret|put-|create-|variable |--from-literal", Look::literal,
     R"re((?:secrets?[-\h](?:set|create|put)|(?:put|create)-(?:secret|parameter)|variable\hset)
      {arguments}(?:--body|--value|-b)(?:=|\h*+){value} | --from-literal[=\h][\w.-]++={value})re"},
    {" login| auth |passwd|add_user|http-basic|alias set|net use", Look::stands_out,
     R"re((?:\w\h(?:login|auth|add_user|alias\hset)|\bnet\huse|passwd|http-basic\S*+)(?:\h(?!{filler}\h)\S++){0,4}?(?<!-\w)
      \h["']?\K[^\s"'/:=-][^\s"'/:=.]*+(?=["']*(?:$|\h[-|;&])))re"},
    {"htpasswd -|alias set|http-basic|bundle config", Look::literal,
     R"re((?: (?:htpasswd\h-\w*b\w*\h\S++|alias\hset\h\S++\h\S++|http-basic\S++)\h\S++\h | bundle\hconfig{arguments}\w++: ){value})re"},
    {" login |secret set", Look::literal,
     R"re((?:^|&&\h)(?!git\h)[\w-]++\h(?:login|secret\hset\h\w++)\h\K\w++$)re", Reach::far,
     TextKind::command},
    {"echo |printf ", Look::literal,
     R"re((?:echo|printf)(?:\h++(?:-[ne]++|["']?%s\S*+))*+\h++(?=(?:"[^"\n]{0,200}+"|'[^'\n]{0,200}+'|[^\s|>;&]{1,200}+)(?:\h|\\$)*+(?:\n\h*)?
      (?: \|(?!\|)(?!\h*(?:grep|tee|jq|sed|awk)\h)[^\n;&]{0,120}?(?:stdin|sudo\h-S|passwd|\blogin|secret\h|secrets\h|cryptsetup|kinit|-token)
        | >>?\h*\S*?(?:pass|token|secret)(?!\w*\.(?:log|md|py|[jt]s)) ) | \S+:\S+\h\|\h*base64(?!\h-d)){value})re"},
    {"<<<", Look::literal,
     R"re((?:login|passw|passphrase|token|secret|kinit|sudo\h-S)[^\n|;&]{0,60}?<<<\h*+{value})re",
     Reach::far},

    // In SQL and in code.
    {"identified|pragma|password for|convertto-secure|assword:", Look::phrase,
     R"re((?: (?-i:IDENTIFIED)(?:\hwith\h\w++)?\hby\h | (?<=['"]\h)identified\hby\h | pragma\h(?:re)?key\h*=\h*
      | password\hfor\h\S++\h=\h | ConvertTo-SecureString\h(?:-String\h)? | assword:\W*+send\h ){value})re"},
    {"login(|authenticate(|signin(|auth(|auth=(|credential", Look::phrase,
     R"re((?:login|authenticate|signin|auth=?|credentials?)\(\\?(["'])[^\n"',]*+\g-1,\h*+{quoted})re"},
    {"password(|crypt(|hashpw(", Look::phrase,
     R"re((?:(?<=set|set_|check_)password|\bcrypt|hashpw)\({quoted})re"},
    {name_signs, Look::made_up, R"re({sure}(?:\\?["'\]]++(?:,\h*+|\)\.\w++\()|\(){quoted})re"},
    {"connect|pdo(|mysqli", Look::phrase,
     R"re((?:connect(?:ion)?|pdo|mysqli)\((?:(?:\$\w++|(\\?["'])[^\n"']*?\g-1),\h*+){2}{quoted})re"},
    {"sign(|verify(|hmac|encode(|decode(", Look::stands_out,
     R"re((?:sign|verify|hmac|encode|decode)\([^\n)]{0,200}?,\h*+(?=\\?["'][^\s"'/:]++\\?["'][,)]){quoted})re"},
});

}  // namespace reprise::credential
