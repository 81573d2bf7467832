package dev.loam.engine.install;

import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.diagnostic.DiagnosticException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.Locale;
import java.util.Optional;

/** HTTP addresses. */
final class Urls {
    private Urls() {}

    static URI parse(String text) {
        return checked(reference(text));
    }

    static URI resolve(URI base, String reference) {
        return checked(base.resolve(reference(reference)));
    }

    /** The same with a slash at the end, so that paths resolve under it. */
    static URI directory(URI uri) {
        return uri.getRawPath().endsWith("/")
                ? uri
                : parse(uri.getScheme() + "://" + uri.getRawAuthority() + uri.getRawPath() + "/");
    }

    static String host(URI uri) {
        return uri.getHost().toLowerCase(Locale.ROOT);
    }

    static int port(URI uri) {
        return uri.getPort() >= 0 ? uri.getPort() : isSecure(uri) ? 443 : 80;
    }

    static boolean isSecure(URI uri) {
        return uri.getScheme().equals("https");
    }

    static String origin(URI uri) {
        return uri.getScheme() + "://" + host(uri) + ":" + port(uri);
    }

    /** For messages: without the user, the password and the query, where tokens travel. */
    static String shown(Object address) {
        return address.toString()
                .replaceFirst("//[^/?]*@|//[^/:@]*:(?!\\d*/)[^@]*@", "//")
                .replaceFirst("(?s)\\?.*", "");
    }

    static String basic(String user, String password) {
        return "Basic " + Base64.getEncoder().encodeToString((user + ":" + password).getBytes(StandardCharsets.UTF_8));
    }

    /** The {@code Authorization} header for the user and the password in an address. */
    static Optional<String> authorization(URI uri) {
        return Optional.ofNullable(uri.getUserInfo())
                .map(info -> info.split(":", 2))
                .map(parts -> basic(parts[0], parts.length > 1 ? parts[1] : ""));
    }

    static String decode(String text) {
        try {
            return URLDecoder.decode(text, StandardCharsets.UTF_8);
        } catch (IllegalArgumentException malformed) {
            throw Diagnostic.error("Invalid address", "A % in its query is not followed by two hexadecimal digits.")
                    .exception();
        }
    }

    private static URI reference(String text) {
        try {
            return new URI(text.replace(" ", "%20"));
        } catch (URISyntaxException malformed) {
            throw invalid(text);
        }
    }

    private static URI checked(URI uri) {
        if (uri.getHost() == null
                || uri.getPort() > 65535
                || !("http".equals(uri.getScheme()) || "https".equals(uri.getScheme()))) {
            throw invalid(uri.toString());
        }
        return uri;
    }

    private static DiagnosticException invalid(String text) {
        return Diagnostic.error("Invalid address", "\"" + shown(text) + "\" is not an HTTP or HTTPS address.")
                .exception();
    }
}
