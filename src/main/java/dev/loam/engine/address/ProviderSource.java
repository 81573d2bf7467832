package dev.loam.engine.address;

import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** Where a provider comes from, in lower case. */
public record ProviderSource(String host, String namespace, String type) {
    public static final String DEFAULT_HOST = "registry.opentofu.org";
    public static final ProviderSource BUILT_IN = new ProviderSource("terraform.io", "builtin", "terraform");

    private static final Set<String> LOGICAL = Set.of("random", "null", "time", "tls");
    private static final java.util.regex.Pattern FORM = java.util.regex.Pattern.compile(
            "(?:([a-z0-9][a-z0-9.-]*(?::[0-9]{1,5})?)/)??(?:([a-z0-9][a-z0-9_-]*)/)?([a-z0-9][a-z0-9-]*)");

    /** Reads {@code [[host/]namespace/]type}. */
    public static Optional<ProviderSource> parse(String text) {
        var parts = FORM.matcher(text.toLowerCase(Locale.ROOT));
        if (!parts.matches() || (parts.group(1) != null && parts.group(2) == null)) {
            return Optional.empty();
        }
        return Optional.of(new ProviderSource(
                Objects.requireNonNullElse(parts.group(1), DEFAULT_HOST),
                Objects.requireNonNullElse(parts.group(2), "hashicorp"),
                parts.group(3)));
    }

    /** What a local name means when {@code required_providers} does not say. */
    public static ProviderSource implied(String localName) {
        return localName.equals("terraform")
                ? BUILT_IN
                : new ProviderSource(DEFAULT_HOST, "hashicorp", localName.toLowerCase(Locale.ROOT));
    }

    /** Whether its resources live in the state alone, with no remote object. */
    public boolean isLogical() {
        return equals(BUILT_IN)
                || (LOGICAL.contains(type) && (namespace.equals("hashicorp") || namespace.equals("opentofu")));
    }

    @Override
    public String toString() {
        return host + "/" + namespace + "/" + type;
    }
}
