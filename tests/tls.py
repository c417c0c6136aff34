"""A certificate that nobody has signed, for servers on loopback."""

import shutil
import ssl
import subprocess

from tests.conftest import need


def self_signed(folder):
    """The files of a new certificate for 127.0.0.1, and of its key."""
    need(shutil.which("openssl"), "needs openssl, to make a certificate")
    certificate, key = folder / "tremula.pem", folder / "tremula.key"
    command = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test"
    options = ["-addext", "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", certificate]
    subprocess.run([*command.split(), *options], check=True, capture_output=True)
    return certificate, key


def encrypt(server, folder):
    """Make an HTTP server speak TLS. Returns its address and its certificate's file."""
    certificate, key = self_signed(folder)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    server.socket = context.wrap_socket(server.socket, server_side=True)
    return f"https://127.0.0.1:{server.server_port}", certificate
