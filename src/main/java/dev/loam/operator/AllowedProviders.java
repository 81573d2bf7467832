package dev.loam.operator;

import dev.loam.engine.address.ProviderSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** The providers that an administrator lets run: addresses in which a part may be {@code *}. An empty list allows all. */
record AllowedProviders(List<String> patterns) implements Predicate<ProviderSource> {
    @Override
    public boolean test(ProviderSource source) {
        return patterns.isEmpty()
                || source.equals(ProviderSource.BUILT_IN)
                || patterns.stream().anyMatch(pattern -> matches(pattern, source));
    }

    /** Parts that are left out have their usual defaults, so {@code hashicorp/*} does not admit another registry. */
    private static boolean matches(String pattern, ProviderSource source) {
        List<String> given = List.of(pattern.strip().toLowerCase(Locale.ROOT).split("/", -1));
        if (given.size() > 3) {
            return false;
        }
        List<String> wanted = new ArrayList<>(
                List.of(ProviderSource.DEFAULT_HOST, "hashicorp").subList(0, 3 - given.size()));
        wanted.addAll(given);
        List<String> actual = List.of(source.host(), source.namespace(), source.type());
        return IntStream.range(0, 3)
                .allMatch(
                        part -> wanted.get(part).equals("*") || wanted.get(part).equals(actual.get(part)));
    }
}
