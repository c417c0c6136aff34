"""Saying why a server was not reached, whichever library tried."""

import ssl


def causes(error: BaseException) -> list[BaseException]:
    """The error, and each one that led to it."""
    chain = [error]
    while (inner := chain[-1].__cause__ or chain[-1].__context__) and inner not in chain:
        chain.append(inner)
    return chain


def why_unreached(error: BaseException, variable: str) -> str:
    """`variable` is the one that names the library's file of trusted certificates."""
    for cause in causes(error):
        if isinstance(cause, ssl.SSLCertVerificationError):
            return (
                f"The server's certificate is not trusted ({cause.verify_message.rstrip('.')}), "
                "so nothing was downloaded. Check the computer's clock or, behind a proxy, set "
                f"{variable} to a file with the proxy's certificate"
            )
    if any(isinstance(cause, ssl.SSLError) for cause in causes(error)):
        return (
            "No secure connection could be made. The network may want you to sign in first, "
            f"or {variable} may name a file that holds no certificates"
        )
    return "The server cannot be reached. Check the network connection"
