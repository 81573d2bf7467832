package dev.loam.engine.install;

import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.diagnostic.DiagnosticException;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Objects;
import org.eclipse.jgit.transport.URIish;

/** A repository's address. Its text may hold a password; {@link #toString} does not. */
record GitUrl(Protocol protocol, String text, URIish parts) {
    enum Protocol {
        HTTP,
        SSH,
        LOCAL
    }

    static GitUrl parse(String text) {
        URIish parts;
        try {
            parts = new URIish(text);
        } catch (URISyntaxException | IllegalArgumentException malformed) {
            throw invalid(text);
        }
        Protocol protocol =
                switch (Objects.requireNonNullElse(parts.getScheme(), parts.getHost() == null ? "file" : "ssh")) {
                    case "http", "https" -> Protocol.HTTP;
                    case "ssh" -> Protocol.SSH;
                    case "file" -> Protocol.LOCAL;
                    default -> throw invalid(text);
                };
        if (protocol != Protocol.LOCAL
                && (parts.getHost() == null
                        || parts.getPath() == null
                        || parts.getPath().isEmpty())) {
            throw invalid(text);
        }
        return new GitUrl(protocol, text, parts);
    }

    /** The server: a credential for one repository there goes to the others too. */
    String origin() {
        return switch (protocol) {
            case HTTP -> Urls.origin(Urls.parse(text));
            case SSH -> "ssh://" + parts.getHost().toLowerCase(Locale.ROOT) + ":" + sshPort();
            case LOCAL -> "file://";
        };
    }

    int sshPort() {
        return parts.getPort() > 0 ? parts.getPort() : 22;
    }

    /** A submodule's address, which may be relative to this one. */
    GitUrl resolve(String other) {
        if (!other.startsWith("./") && !other.startsWith("../")) {
            return parse(other);
        }
        return parse(parts.setPath(Path.of(parts.getPath(), other).normalize().toString())
                .toPrivateString());
    }

    @Override
    public String toString() {
        return Urls.shown(text);
    }

    private static DiagnosticException invalid(String text) {
        return Diagnostic.error(
                        "Invalid Git address",
                        "\"" + Urls.shown(text)
                                + "\" is not of the form https://host/path, ssh://user@host/path or user@host:path.")
                .exception();
    }
}
