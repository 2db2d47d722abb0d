"""The driver's and the server's errors, each as a cause and a fix."""

from neo4j import exceptions

from kb.errors import InputError, KBError, ServerError
from kb.server.address import Address

DriverFailure = exceptions.DriverError | exceptions.Neo4jError
RELEASE_NEEDED = "kb needs Neo4j 5.26 or later."


def code_of(error: BaseException | None) -> str:
    """The server's status code, such as Neo.ClientError.Statement.SyntaxError, if it gave one."""
    return error.code if isinstance(error, exceptions.Neo4jError) else ""


def disconnected(error: BaseException | None) -> bool:
    """Whether there was no connection to be had, or it broke."""
    return isinstance(
        error,
        exceptions.ServiceUnavailable | exceptions.SessionExpired | exceptions.ConnectionPoolError,
    )


def out_of_memory(error: BaseException) -> bool:
    """Whether the heap, or one of the limits on transactions' memory, ran out."""
    return code_of(error).endswith(("OutOfMemoryError", "TransactionMemoryLimit"))


def refusal(error: exceptions.Neo4jError) -> InputError:
    """For a statement that is itself at fault."""
    return InputError(f"Neo4j refused the query: {error.message}")


def explain(error: DriverFailure, address: Address) -> KBError:
    """What to tell the user."""
    code = code_of(error)
    if not isinstance(error, exceptions.Neo4jError):
        problem = _driver_problem(error)
    elif code.endswith("AccessMode") or "only be executed in an implicit" in error.message:
        return InputError("This query writes. Run it with --write.")
    elif ".ClientError.Statement." in code:
        return refusal(error)
    else:
        problem = _server_problem(error, address)
    return ServerError(f"Neo4j at {address.bolt} {problem}")


def _driver_problem(error: exceptions.DriverError) -> str:
    if isinstance(error, exceptions.IncompleteCommit):
        return (
            "was lost during a commit, which may or may not have gone through. "
            "`kb history` shows whether the change is there; if not, run the command again."
        )
    if disconnected(error):
        return (
            f"cannot be reached ({_reason(error)}). If it is your own server, start it or correct "
            "the host, Bolt port and TLS scheme in KB_NEO4J_URI; otherwise run the command again."
        )
    if isinstance(error, exceptions.BrokenRecordError):
        return (
            f"sent a value that Python cannot hold ({_reason(error)}). "
            "Return it through toString()."
        )
    return f"cannot be used: {_reason(error)}. Check KB_NEO4J_URI. {RELEASE_NEEDED}"


def _server_problem(error: exceptions.Neo4jError, address: Address) -> str:
    title, said = error.code.rpartition(".")[2], error.message.rstrip(". ")
    if isinstance(error, exceptions.AuthError) or title == "AuthenticationRateLimit":
        return (
            f"refused the user {address.user}. Check KB_NEO4J_USER and KB_NEO4J_PASSWORD. "
            "For the local server, run `kb stop` and delete neo4j/password in the home."
        )
    if title == "CredentialsExpired":
        return (
            f"wants a new password for the user {address.user}. "
            "Set one in its Browser, and put it in KB_NEO4J_PASSWORD."
        )
    if out_of_memory(error):
        return (
            f"ran out of memory: {said}. Ask for less at once, or run `kb stop` and raise "
            "KB_SERVER_MEMORY; on your own server, raise the heap or the limit that it names."
        )
    if title == "DatabaseNotFound":
        fix = "Check KB_NEO4J_DATABASE, and any USE clause."
    elif title.startswith("TransactionTimedOut"):
        fix = "Ask for less at once, or raise the server's db.transaction.timeout."
    elif isinstance(error, exceptions.NotALeader | exceptions.ForbiddenOnReadOnlyDatabase):
        fix = "Name a server that may write in KB_NEO4J_URI; a cluster needs a neo4j:// address."
    elif isinstance(error, exceptions.Forbidden):
        fix = "Name a user in KB_NEO4J_USER who may do that."
    elif isinstance(error, exceptions.DatabaseError | exceptions.DatabaseUnavailable):
        # After a failed write to disk, Neo4j refuses all work until it is restarted.
        fix = (
            "Check its free disk space and its debug.log, restart it (the local one with "
            "`kb stop`), and run the command again."
        )
    else:
        fix = "Run the command again."
    return f"failed: {said}. {fix}"


def _reason(error: BaseException) -> str:
    """The first cause, in one line: the driver's own message may only say that routing failed."""
    while error.__cause__:
        error = error.__cause__
    return (str(error).partition("\n")[0] or type(error).__name__).rstrip(".: ")
