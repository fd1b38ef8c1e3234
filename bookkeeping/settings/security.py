"""Who gets in, and what a browser may do with the pages."""

from urllib.parse import urlsplit

from csp.constants import NONE, SELF
from django.core.exceptions import ImproperlyConfigured

from bookkeeping.settings.base import env

PUBLIC_URL: str = env.str("JANGBU_PUBLIC_URL", "").strip().rstrip("/")
_public = urlsplit(PUBLIC_URL)
if PUBLIC_URL and (_public.scheme not in ("http", "https") or not _public.hostname or _public.path):
    raise ImproperlyConfigured("JANGBU_PUBLIC_URL must look like https://books.example.com, with no path.")
ALLOWED_HOSTS = ["*"]  # common.middleware.known_hosts narrows this to IP addresses and HOST_NAMES
HOST_NAMES: list[str] = ["localhost", ".local", *filter(None, [_public.hostname])]
HOST_NAMES += [name.strip() for name in env.list("JANGBU_ALLOWED_HOSTS", default=[])]
CSRF_TRUSTED_ORIGINS = [PUBLIC_URL.lower()] if PUBLIC_URL else []
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = _public.scheme == "https"
if SECURE_SSL_REDIRECT:
    SECURE_SSL_HOST = _public.netloc
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_REDIRECT_EXEMPT = ["^healthz$", "^metrics$"]  # asked of each process, from behind the proxy
    SECURE_HSTS_SECONDS = 180 * 24 * 60 * 60  # under the year that browsers' preload lists ask for
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True
# Cookies ignore ports, so Django's default names would clash with any other Django app on this machine.
SESSION_COOKIE_NAME = "jangbu_session"
LANGUAGE_COOKIE_NAME = "jangbu_language"
ALLAUTH_TRUSTED_PROXY_COUNT = env.int("JANGBU_PROXY_COUNT", 0)

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "img-src": [SELF, "data:"],  # the authenticator's QR code
        "form-action": [SELF],
        "object-src": [NONE],
        "base-uri": [NONE],
        "frame-ancestors": [NONE],
    }
}

MIDDLEWARE = [
    "bookkeeping.common.middleware.known_hosts",
    "bookkeeping.common.middleware.https_unless_told",
    "bookkeeping.monitoring.middleware.observed",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "bookkeeping.common.middleware.chosen_language",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "bookkeeping.shops.middleware.staff_need_totp",
    "bookkeeping.form_keys.middleware.FormKeyMiddleware",  # last, since it calls the view
]

AUTH_USER_MODEL = "shops.User"
AUTHENTICATION_BACKENDS = ["allauth.account.auth_backends.AuthenticationBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword", "NumericPassword")
]
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "home"
ACCOUNT_ADAPTER = "bookkeeping.shops.adapter.AccountAdapter"
ACCOUNT_FORMS = {
    "reset_password": "bookkeeping.shops.allauth_forms.MailLinkForm",
    "user_token": "bookkeeping.shops.allauth_forms.LinkForm",
    "reset_password_from_key": "bookkeeping.shops.allauth_forms.PasswordByLinkForm",
}
ACCOUNT_USER_MODEL_USERNAME_FIELD = None
ACCOUNT_LOGIN_METHODS = {"email"}
ACCOUNT_SIGNUP_FIELDS = ["email*", "password1*", "password2*"]
ACCOUNT_EMAIL_VERIFICATION = "none"
ACCOUNT_EMAIL_UNKNOWN_ACCOUNTS = False
ACCOUNT_EMAIL_SUBJECT_PREFIX = "[장부] "
ACCOUNT_LOGIN_ON_PASSWORD_RESET = True
ACCOUNT_SESSION_REMEMBER = True
MFA_ALLOW_UNVERIFIED_EMAIL = True  # no address is verified here
MFA_TOTP_ISSUER = "Jangbu"
MFA_TOTP_TOLERANCE = 1  # a code typed as it changes
STAFF_NEED_TOTP: bool = env.bool("JANGBU_STAFF_NEED_TOTP", False)

SENDS_MAIL = bool(env.str("JANGBU_EMAIL_URL", ""))
if SENDS_MAIL:
    if not PUBLIC_URL:
        raise ImproperlyConfigured("JANGBU_EMAIL_URL needs JANGBU_PUBLIC_URL, for the links in the mail.")
    globals().update(env.email_url("JANGBU_EMAIL_URL"))
DEFAULT_FROM_EMAIL = env.str("JANGBU_EMAIL_FROM", f"jangbu@{_public.hostname or 'localhost'}")
EMAIL_TIMEOUT = 20
