"""Barrier phrases in English, Chinese, German, French, Spanish, Portuguese, Italian, Dutch, Polish and Russian.

Each list is a regular expression in lower case. A new line starts a new alternative, unless it is indented further,
which continues the line above.
"""

import re
from dataclasses import dataclass
from functools import cached_property

from quoth.errors import Gone, Unreadable

_POLITE_PREFIX = (
    r"(?:\W|oops|whoops|uh.oh|sorry|we(?:'re| are) sorry|but|please|it (?:looks like|seems)|unfortunately|"
    r"很?抱歉|对不起|请您?|請|bitte|leider|désolée?|veuillez|lo sentimos|por favor|desculpe|"
    r"spiacenti|helaas|przepraszamy|извините|пожалуйста)*"
)


def _any_of(lines: str) -> str:
    return "(?:" + lines.replace("\n" + 8 * " ", "").replace("\n" + 4 * " ", "|") + ")"


@dataclass(frozen=True)
class Barrier:
    reason: str
    headlines: str
    """The whole of a title or heading."""
    prompts: str
    """The start of a sentence. An article about barriers quotes such words, but seldom starts a sentence with them."""
    vocabulary: str
    """Words that mark a sentence as part of the barrier, wherever in it they occur."""
    error: type[Unreadable] = Unreadable

    @cached_property
    def headline(self) -> re.Pattern[str]:
        return re.compile(rf"{_POLITE_PREFIX}{_any_of(self.headlines)}\W*")

    @cached_property
    def prompt(self) -> re.Pattern[str]:
        return re.compile(_POLITE_PREFIX + _any_of(self.prompts))

    @cached_property
    def related_words(self) -> re.Pattern[str]:
        return re.compile(_any_of(self.vocabulary))


CHALLENGE = Barrier(
    "the site answered with a check for robots",
    """just a moment|one more step|attention required|access denied|(?:403 )?forbidden|security check(?:point)?|captcha
    (?:human|bot) verification|robot check|are you (?:a )?(?:robot|human)|pardon our interruption
    request (?:blocked|rejected)
    access to this page has been denied|too many requests|ddos-guard|making sure you're not a bot|client challenge
    (?:百度)?安全验证|人机验证|访问验证|验证码|环境异常|请稍候|访问被拒绝|拒绝访问
    nur einen moment|zugriff verweigert|un instant|accès refusé|un momento|acceso denegado|um momento|acesso negado
    ci siamo quasi|even geduld|один момент|доступ запрещ[её]н|вы не робот""",
    r"""(?:verify(?:ing)?|confirm|prove)(?: that)? you(?: are|'re) (?:a human|human|not a (?:ro)?bot)
    are you a (?:robot|human)
    checking (?:your browser|if the site connection)|(?:complete|solve) the (?:security check|captcha|challenge)
    enable javascript and cookies|enable js and disable|press (?:&|and) hold|performing security verification
    (?:our systems have|we have|we've) detected unusual|you have been blocked|request unsuccessful
    (?:enter|type) the characters you see|we just need to make sure you're not a robot
    you don't have permission to access
    (?:完成|进行)(?:下方|以下|安全|人机)*验证|(?:拖动|按住|向右滑动).{0,6}滑块|输入.{0,4}验证码.{0,4}继续
    您的?访问过于频繁|当前环境异常
    (?:系统|我们的系统)检测到.{0,12}异常|正在(?:验证|检查)您|(?:确认|验证)您是真人
    bestätigen sie,? dass sie (?:ein mensch|kein roboter)
    (?:vérifi|confirm)e[rz] que vous (?:êtes (?:un )?humain|n'êtes pas un robot)
    (?:verifi|confirm|comprueb)\w+ que (?:usted |você )?(?:no |não )?(?:eres|es|é) (?:u[nm] )?(?:ser )?(?:humano
        |robot|robô)
    (?:verifica|conferma) (?:di|che) (?:non )?(?:essere|sei) un
    (?:bevestig|controleer) dat (?:u|je) (?:een mens|geen robot)
    potwierdź,? że (?:nie )?jesteś|подтвердите,? что (?:вы|запросы)""",
    r"""captcha|robot|\bbots?\b|human|secur|browser|cloudflare|ray id|reference|your (?:ip|request|network|computer)
    traffic|block
    automat|few seconds|redirect|verif|incident|验证|异常|访问|sicherheit|sécurité|seguri|seguran|sicurezza|провер
    запрос""",
)
NOT_FOUND = Barrier(
    "the site says that the page was not found",
    r"""(?:http |error |fehler |erreur |erro |errore |ошибка |błąd )?404(?: error|错误|页面)?
    (?:(?:error )?404\W*)?(?:(?:page |file |article )?not found|nothing found|page (?:is )?(?:not available
        |unavailable))
    (?:404\W*)?(?:this |that |the )?page (?:does not exist|doesn't exist|(?:can't|cannot|could not) be found)
    (?:404\W*)?(?:(?:页面|网页|頁面|文章|内容)(?:不存在|未找到|没有?找到|找不到了?|走丢了)|(?:找不到|未找到)(?:页面
        |网页|頁面|網頁))
    (?:404\W*)?(?:seite (?:wurde )?nicht gefunden|page (?:introuvable|non trouvée)|página (?:no|não) encontrada)
    (?:404\W*)?(?:pagina non trovata|pagina niet gevonden|nie znaleziono strony|страница не найдена)""",
    r"""(?:the|this|that) (?:requested )?(?:page|url|article|content|resource)\b.{0,80}(?:(?:not|n't
        |cannot) (?:be )?(?:found|exist)|no longer (?:exists|available)|(?:might|may) have been (?:re)?moved)
    we (?:could ?n[o']t|can ?not|can't|were unable to) find (?:the|that|this|what)|(?:404\W+)?page not found\W*$
    nothing was found at this
    (?:[您你](?:所|要)?(?:访问|查找|请求|找|浏览)的|该|此)(?:页面|网页|内容|文章|頁面).{0,8}(?:不存在|删除|找不到
        |未找到)
    die(?:se)? .{0,40}seite .{0,40}(?:nicht gefunden|existiert nicht)
    (?:la|cette) page .{0,50}(?:n'existe p|introuvable)
    (?:la|esta|a) página .{0,50}(?:no|não) (?:existe|se (?:ha )?enc|foi encontrada)
    la pagina .{0,50}non (?:esiste|è stata trovata)
    de(?:ze)? pagina .{0,50}(?:bestaat niet|niet gevonden)
    (?:запрашиваемая|такой|эта) страниц.{0,30}не (?:найдена|существует)""",
    r"""home ?page|go back|return to|search|\burl\b|address|spelling|typed|moved|deleted|\blinks?\b|\b404\b|contact|try
    首页|返回|网址|链接|跳转|startseite|accueil|inicio|inicial|главн""",
    error=Gone,
)
PAYWALL = Barrier(
    "the page is for subscribers only",
    """subscribe to (?:read|continue(?: reading)?)|subscribers? only|subscription required|付费(?:内容|阅读)
    会员专享""",
    r"""(?:subscribe|become a (?:member|subscriber)|upgrade)\b.{0,40} to (?:continue|keep reading|read (?:this|the
        |on)|unlock)
    to (?:continue|keep) reading.{0,40}subscri|to read (?:this|the (?:full|rest)).{0,40}subscri|continue reading with a
    this (?:article|story|content|post) is (?:only |exclusively )?(?:for|available|reserved
        |exclusive).{0,30}(?:subscriber|member)
    you(?:'ve| have) (?:reached|used|read) .{0,30}(?:free (?:article|stor)|limit)
    (?:订阅|付费|购买|开通|成为).{0,10}(?:继续阅读|阅读全文|查看全文|解锁)
    本文.{0,6}(?:付费|订阅|会员)(?:内容|文章|用户|专享)
    (?:jetzt )?(?:abonnieren.{0,20}weiter|weiterlesen mit)|dieser artikel ist .{0,20}abonnenten
    (?:cet article|ce contenu|la suite).{0,20} réservée? aux abonnés|abonnez-vous pour (?:lire|continuer)
    suscríb[ae][ts]e para (?:seguir|continuar|leer)|(?:contenido|conteúdo) exclusivo para (?:suscriptores|assinantes)
    assine para (?:ler|continuar)
    abbonati per (?:leggere|continuare)|dit artikel is .{0,20}abonnees|оформите подписку,? чтобы""",
    r"""subscri|member|sign in|log in|per (?:month|week|year)|a (?:month|week)|/mo|cancel|trial|unlimited|access
    journalism
    订阅|会员|付费|abonn|\babo\b|suscri|assin|abbona|подписк""",
)
LOGIN = Barrier(
    "the page asks for a login",
    r"""(?:log|sign) ?(?:in|on)(?: required| or (?:sign up|register)| to [\w .]{1,25})?
    (?:authentication|authorization) required
    members only|(?:用户|账号|帐号|会员)?(?:登录|登入)(?:\W?注册)?|anmeld(?:en|ung)|einloggen|(?:se )?connecter
    connexion
    inicia(?:r)? sesión|iniciar sessão|entrar|accedi|inloggen|zaloguj się|logowanie|вход|войти|авторизация""",
    r"""(?:log|sign) ?in(?: or [\w ]{1,25})? to (?:continue|(?:view|see|read|access) (?:this|the|more))
    (?:log|sign) ?in required
    you (?:must|need to|have to) (?:be (?:logged|signed) in|(?:log|sign) ?in)\b(?!.{0,20}(?:comment|reply|post a|vote
        |review))
    (?:create a free account|register|sign up) to (?:continue|read|view)
    (?:先|需要|您需要|你需要)?(?:登录|登入)后?(?:才能|才可以?|即可|可|以)?(?:查看|继续|访问|阅读|浏览)|先登录
    melden sie sich an,? um (?:fort|diese|weiter)|sie müssen (?:sich anmelden|angemeldet sein)
    (?:connectez-vous|vous connecter) pour (?:continuer|accéder|voir|lire)|vous devez (?:être connecté|vous connecter)
    inici[ae] sesión para (?:continuar|ver|acceder)|faça login para (?:continuar|ver|acessar)
    accedi per (?:continuare|vedere|leggere)
    log in om (?:verder|door|deze)|zaloguj się,? aby|войдите.{0,20},? чтобы (?:продолжить|увидеть|просмотреть)""",
    """passw|account|log ?in|sign ?(?:in|up)|e-?mail|username|terms|privacy|regist|密码|账号|登录|注册|协议
    konto|anmeld|mot de passe|compte|contraseña|cuenta|senha|wachtwoord|hasł|парол""",
)
COOKIES = Barrier(
    "the page shows only a request to accept cookies",
    r"""before you continue(?: to [\w .]{1,25})?|we (?:value|respect|care about) your privacy|cookie consent
    cookies? (?:are )?required
    bevor sie .{0,25}(?:fortfahren|weitergehen)|avant de continuer|antes de continuar|prima di continuare""",
    r"""(?:accept|allow|reject)(?: all)?(?: cookies)?\W*$|(?:accept|enable|allow) (?:all |our )?cookies
    i (?:agree|accept)\W*$
    (?:we|this (?:web)?site) uses? cookies|you must (?:accept|enable) cookies|(?:我们|本网?站)使用 ?cookie
    (?:接受|同意)(?:所有|全部)|启用 ?cookie
    (?:wir|diese webse?ite) (?:verwende|nutz|benutz)\w+ cookies|alle (?:cookies )?(?:akzeptieren|accepteren)
    (?:nous utilisons|ce site utilise) des cookies
    tout accepter|(?:utilizamos|usamos) cookies|aceptar tod|aceitar tod|utilizziamo i cookie|accetta tutt
    wij gebruiken cookies|мы используем .{0,8}cookie""",
    r"""cookie|consent|privacy|personali[sz]|partners|\bads\b|advertis|preferences|settings|accept|reject|measure
    our services|outages
    隐私|同意|个性化|datenschutz|einwillig|zustimm|werbung|confidentialité|publici|privaci|pubblici|конфиденциал""",
)
NEEDS_JAVASCRIPT = Barrier(
    "the page shows its text only with JavaScript",
    """javascript (?:is )?(?:required|disabled|not available)|loading|加载中|正在加载|wird geladen|chargement
    cargando|загрузка""",
    r"""(?:you (?:need to|must|have to) )?(?:enable|turn on|activate) javascript|you need (?:to have )?javascript
    javascript (?:is |must be |seems to be )(?:required|disabled|enabled|not (?:available|enabled)|turned off)
    (?:this|the|our) (?:web ?)?(?:site|page|app|application) (?:requires|needs) javascript
    .{0,60}n't work (?:properly )?without javascript
    (?:您?需要)?(?:启用|开启|允许|啟用).{0,6}javascript
    (?:aktivieren sie|activez|activer|activa|habilit[ae]|ative|abilita|attiva|włącz|включите) .{0,12}javascript""",
    """javascript|browser|浏览器|navigateur|navegador|браузер""",
)
