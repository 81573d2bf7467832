package dev.loam.engine.install;

import dev.loam.engine.cache.Sha256;
import dev.loam.engine.diagnostic.Diagnostic;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * What one run may show to servers. It travels as one map: a registry's token under its host, and the keys of a Git
 * Secret under the repository's scheme, host and port.
 */
public final class Credentials {
    private static final List<String> GIT_KEYS =
            List.of("username", "password", "bearerToken", "identity", "known_hosts", "ca.crt", "caFile");

    private final SortedMap<String, String> entries = new TreeMap<>();

    Credentials(Map<String, String> tokens) {
        tokens.forEach((key, value) -> entries.put(key.contains(" ") ? key : host(key), value));
    }

    /** Adds a Git Secret, with Flux's keys, for every repository on the same server as the address. */
    public static Map<String, String> withGit(Map<String, String> tokens, String url, Map<String, String> secret) {
        Map<String, String> all = new TreeMap<>(tokens);
        String origin = GitUrl.parse(url).origin();
        GIT_KEYS.stream()
                .filter(secret::containsKey)
                .forEach(key -> all.put(
                        origin + " " + key,
                        Objects.requireNonNull(secret.get(key)).replaceFirst("^\\uFEFF", "")));
        if (GIT_KEYS.stream().noneMatch(secret::containsKey)) {
            throw Diagnostic.error(
                            "Invalid Git Secret",
                            "It needs the keys username and password, or bearerToken, or identity and known_hosts.")
                    .exception();
        }
        return all;
    }

    /** The tokens, passwords and private keys in such a map, without the user names and public keys. */
    public static List<String> secretsIn(Map<String, String> tokens) {
        return tokens.entrySet().stream()
                .filter(entry -> entry.getKey().matches("\\S*( password| bearerToken| identity)?"))
                .map(Map.Entry::getValue)
                .toList();
    }

    /** The {@code Authorization} header for a registry. */
    Optional<String> bearer(String host) {
        return line(host(host)).map(token -> "Bearer " + token);
    }

    Optional<String> git(GitUrl url, String key) {
        return Optional.ofNullable(entries.get(url.origin() + " " + key)).filter(value -> !value.isBlank());
    }

    /** As {@link #git}, without the line break that {@code echo} and editors add. */
    Optional<String> gitLine(GitUrl url, String key) {
        return line(url.origin() + " " + key);
    }

    /** GitHub, GitLab and Gitea take a host's token as the password of any user. */
    Optional<String> hostToken(GitUrl url) {
        return url.origin().startsWith("https://")
                ? line(host(url.origin().substring("https://".length())))
                : Optional.empty();
    }

    /** Tells apart, for the cache, those who come to a Git server with different credentials. */
    String gitScope(GitUrl url) {
        return Sha256.ofParts(Stream.concat(GIT_KEYS.stream().map(key -> git(url, key)), Stream.of(hostToken(url)))
                .map(value -> value.orElse(""))
                .toArray(String[]::new));
    }

    /** The same for a fetch that may go to any server. */
    String scope() {
        return Sha256.ofParts(entries.entrySet().stream()
                .flatMap(entry -> Stream.of(entry.getKey(), entry.getValue()))
                .toArray(String[]::new));
    }

    private Optional<String> line(String key) {
        return Optional.ofNullable(entries.get(key))
                .map(value -> value.replaceAll("[\\r\\n]", ""))
                .filter(value -> !value.isBlank());
    }

    private static String host(String written) {
        String host = written.toLowerCase(Locale.ROOT);
        return host.endsWith(":443") ? host.substring(0, host.length() - 4) : host;
    }
}
