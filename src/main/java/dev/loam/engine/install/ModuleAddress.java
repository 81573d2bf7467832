package dev.loam.engine.install;

import dev.loam.engine.address.ProviderSource;
import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.diagnostic.DiagnosticException;
import java.net.URI;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * A module's {@code source}, unless that is a path relative to its caller.
 *
 * @param subdirectory what follows {@code //}
 */
record ModuleAddress(Location location, String subdirectory) {
    private static final Pattern FORCED = Pattern.compile("(?s)([A-Za-z0-9]+)::(.+)");
    private static final Pattern REGISTRY = Pattern.compile(
            "(?:([A-Za-z0-9-]+(?:\\.[A-Za-z0-9-]+)+(?::[0-9]{1,5})?)/)?([A-Za-z0-9][\\w-]{0,63}/[A-Za-z0-9][\\w-]{0,63}/[a-z0-9]{1,64})");
    private static final Pattern HOSTED =
            Pattern.compile("((?:github\\.com|bitbucket\\.org)/[^/]+/[^/]+?)(?:\\.git)?(?:/(.*))?");
    private static final Pattern SCP = Pattern.compile("[^/@:]+@[^/:]+:.+");
    private static final Pattern SCHEME = Pattern.compile("(?s)([a-z0-9+]+)://.*");

    sealed interface Location {}

    /** @param module {@code namespace/name/system} */
    record Registry(String host, String module) implements Location {}

    record Git(String url, Optional<String> ref) implements Location {}

    record Archive(URI uri, ArchiveFormat format, Optional<String> checksum) implements Location {}

    /** An HTTP address that answers with the real one. */
    record Indirect(URI uri) implements Location {}

    record Local(String path) implements Location {}

    static ModuleAddress parse(String source) {
        Matcher forced = FORCED.matcher(source);
        String getter = forced.matches() ? forced.group(1) : "";
        String[] halves = (getter.isEmpty() ? source : forced.group(2)).split("\\?", 2);
        List<String> query = halves.length == 2 ? List.of(halves[1].split("&")) : List.of();
        int afterScheme = halves[0].contains("://") ? halves[0].indexOf("://") + 3 : 0;
        int divider = halves[0].indexOf("//", afterScheme);
        String base = divider < 0 ? halves[0] : halves[0].substring(0, divider);
        String subdirectory =
                divider < 0 ? "" : halves[0].substring(divider + 2).replaceFirst("^/+", "");

        Matcher hosted = HOSTED.matcher(base);
        if ((getter.isEmpty() || getter.equals("git")) && hosted.matches()) {
            subdirectory = TreePath.join(Objects.requireNonNullElse(hosted.group(2), ""), subdirectory);
            base = "https://" + hosted.group(1) + ".git";
            getter = "git";
        }
        Matcher registry = REGISTRY.matcher(base);
        Location location = getter.isEmpty() && query.isEmpty() && registry.matches()
                ? new Registry(
                        Objects.requireNonNullElse(registry.group(1), ProviderSource.DEFAULT_HOST)
                                .toLowerCase(Locale.ROOT),
                        registry.group(2))
                : location(getter.isEmpty() ? detect(base) : getter, base, query);
        return new ModuleAddress(location, TreePath.clean(subdirectory, "the module source " + Urls.shown(source)));
    }

    static DiagnosticException localPathRefused(String path) {
        return Diagnostic.error(
                        "Local source not allowed",
                        "\"" + path
                                + "\" is a path on the operator's machine. Use a path that starts with ./ or ../, a registry, Git or an HTTP archive.")
                .exception();
    }

    private static String detect(String base) {
        Matcher scheme = SCHEME.matcher(base);
        if (scheme.matches()) {
            return scheme.group(1);
        }
        if (SCP.matcher(base).matches()) {
            return "git";
        }
        return base.startsWith("/")
                ? "file"
                : base.contains(".amazonaws.com/") ? "s3" : base.contains("googleapis.com/") ? "gcs" : "";
    }

    private static Location location(String getter, String base, List<String> query) {
        return switch (getter) {
            case "git" -> git(base, query);
            case "http", "https" -> http(base, query);
            case "file" -> new Local(base.replaceFirst("^file://", ""));
            case "" ->
                throw invalid(
                        "\"" + Urls.shown(base) + "\" is not a module's address. A local path starts with ./ or ../, "
                                + "and a registry address has the form [host/]namespace/name/system.");
            case "ssh" -> throw invalid("Write a Git address over SSH as git::ssh://user@host/path.");
            default ->
                throw Diagnostic.error(
                                "Unsupported module source",
                                "Loam does not fetch modules through " + getter
                                        + ". Use a registry, Git or an HTTP archive; a Stack can take a bucket or an OCI artifact through spec.source.fluxRef.")
                        .exception();
        };
    }

    private static Location git(String url, List<String> query) {
        for (String pair : query) {
            if (!pair.isEmpty() && !pair.startsWith("ref=") && !pair.startsWith("depth=")) {
                throw invalid("A Git source takes the arguments ref and depth, and not " + pair.split("=", 2)[0] + ".");
            }
        }
        return new Git(url, argument(query, "ref"));
    }

    private static Location http(String base, List<String> query) {
        // The rest stays as written, because signed addresses depend on it.
        String rest = query.stream()
                .filter(pair -> !pair.startsWith("archive=") && !pair.startsWith("checksum="))
                .collect(Collectors.joining("&"));
        Optional<String> named = argument(query, "archive");
        Optional<ArchiveFormat> format =
                ArchiveFormat.ofFileName(named.map(name -> "." + name).orElse(base));
        if (format.isPresent()) {
            return new Archive(
                    Urls.parse(rest.isEmpty() ? base : base + "?" + rest), format.get(), argument(query, "checksum"));
        }
        if (named.isPresent() && !named.get().equals("false")) {
            throw invalid("The archive format " + named.get() + " is not one of zip, tar.gz, tar.bz2 and tar.xz.");
        }
        return new Indirect(Urls.parse(base + "?" + (rest.isEmpty() ? "" : rest + "&") + "terraform-get=1"));
    }

    private static Optional<String> argument(List<String> query, String name) {
        return query.stream()
                .filter(pair -> pair.startsWith(name + "="))
                .findFirst()
                .map(pair -> Urls.decode(pair.substring(name.length() + 1)))
                .filter(value -> !value.isEmpty());
    }

    private static DiagnosticException invalid(String detail) {
        return Diagnostic.error("Invalid module source", detail).exception();
    }
}
