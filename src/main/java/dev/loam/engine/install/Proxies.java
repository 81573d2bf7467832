package dev.loam.engine.install;

import inet.ipaddr.IPAddressString;
import java.net.URI;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads {@code HTTPS_PROXY}, {@code HTTP_PROXY} and {@code NO_PROXY}, in either case. */
record Proxies(Map<String, String> environment) {
    /** Loopback and the cluster's own Services are always reached directly. */
    private static final String ALWAYS_DIRECT = "localhost,127.0.0.0/8,::1,.svc,.cluster.local,";

    Optional<URI> of(URI target) {
        String proxy = setting(target.getScheme() + "_proxy");
        if (proxy.isEmpty()
                || Stream.of((ALWAYS_DIRECT + setting("no_proxy")).split("[,\\s]+"))
                        .anyMatch(rule -> exempts(rule, target))) {
            return Optional.empty();
        }
        return Optional.of(Urls.parse(proxy.contains("://") ? proxy : "http://" + proxy));
    }

    private String setting(String name) {
        return Stream.of(name.toUpperCase(Locale.ROOT), name)
                .map(key -> environment.getOrDefault(key, "").strip())
                .filter(value -> !value.isEmpty())
                .findFirst()
                .orElse("");
    }

    private static boolean exempts(String written, URI target) {
        String host = Urls.host(target).replaceAll("^\\[|]$|\\.$", "");
        String rule = written.toLowerCase(Locale.ROOT);
        if (rule.matches("([^:]*|\\[.*]):" + Urls.port(target))) {
            rule = rule.substring(0, rule.lastIndexOf(':'));
        }
        rule = rule.replaceAll("^\\[|]$|\\.$|^\\*(?=\\.)", "");
        if (rule.isEmpty() || rule.equals("*")) {
            return !rule.isEmpty();
        }
        if (host.matches("[0-9.]+|.*:.*")) {
            return new IPAddressString(rule).contains(new IPAddressString(host));
        }
        return rule.startsWith(".") ? host.endsWith(rule) : (host.equals(rule) || host.endsWith("." + rule));
    }
}
