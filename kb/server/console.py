"""The Neo4j Browser with our style, guide and saved queries.

Neo4j serves these files to anyone who asks, so nothing in them comes from a knowledge base.
"""

import hashlib
import io
import re
import zipfile
from html import escape
from importlib.resources import files
from pathlib import Path
from string import Template

from kb.home import replacing
from kb.server.settings import HOST

STYLE, GUIDE, FAVOURITES = "style.grass", "guide.html", "saved-queries.zip"

# Neo4j's own policy lets the console reach its makers' analytics.
_POLICY = (
    "default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; "
    "font-src 'self' data:; base-uri 'none'; object-src 'none'; frame-ancestors 'none'; "
    f"connect-src 'self' http://{HOST}:* ws://{HOST}:* ws://localhost:*"
)


def our_files() -> dict[str, bytes]:
    """The style, the guide and the favourites, by file name."""
    data = files("kb.server").joinpath("data")
    queries = _queries()
    guide = Template(data.joinpath(GUIDE).read_text("utf-8")).substitute(
        evidence=escape(queries["evidence"]),
        library="\n".join(_entry(name, text) for name, text in queries.items()),
        favourites=f"kb/{FAVOURITES}",
    )
    favourites = io.BytesIO()
    with zipfile.ZipFile(favourites, "w") as archive:
        for name, text in queries.items():
            # A favourite is named by its first comment line.
            archive.writestr(zipfile.ZipInfo(f"kb/{name}.cypher"), f"// {name}\n{text}")
    return {
        STYLE: data.joinpath(STYLE).read_bytes(),
        GUIDE: guide.encode(),
        FAVOURITES: favourites.getvalue(),
    }


def configuration(http: int) -> dict[str, str]:
    """The server settings that load our files when someone signs in."""
    ours = f"http://{HOST}:{http}/browser/kb"
    names = sorted(set(re.findall(r"\$(\w+)", "".join(_queries().values()))))
    defaults = ", ".join(f"{name}: null" for name in names)
    return {
        "browser.post_connect_cmd": (
            f"style {ours}/{STYLE}; param {{{defaults}}}; guide {ours}/{GUIDE}"
        ),
        "browser.remote_content_hostname_whitelist": f"{HOST},localhost",
        "dbms.security.http_static_content_security_policy_header": _POLICY,
    }


def web_jar(browser: Path, folder: Path) -> Path:
    """A copy in `folder` of the Browser's jar with our files added: Neo4j serves only one jar."""
    ours = our_files()
    digest = hashlib.sha256(b"".join([browser.name.encode(), *ours.values()])).hexdigest()
    jar = folder / f"console-{digest[:16]}.jar"
    if not jar.exists():
        for outdated in folder.glob("console-*.jar"):
            outdated.unlink()
        with replacing(jar) as draft:
            draft.write_bytes(browser.read_bytes())
            with zipfile.ZipFile(draft, "a") as archive:
                archive.mkdir("browser/kb")
                for name, content in ours.items():
                    archive.writestr(f"browser/kb/{name}", content)
    return jar


def _queries() -> dict[str, str]:
    entries = sorted(files("kb.cypher").iterdir(), key=lambda entry: entry.name)
    return {
        entry.name.removesuffix(".cypher"): entry.read_text("utf-8")
        for entry in entries
        if entry.name.endswith(".cypher")
    }


def _entry(name: str, text: str) -> str:
    description = escape(text.partition("\n")[0].removeprefix("// "))
    return f'<p><a data-populate="{escape(text)}"><b>{name}</b></a><br>{description}</p>'
