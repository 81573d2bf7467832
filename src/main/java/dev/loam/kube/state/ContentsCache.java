package dev.loam.kube.state;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.time.Duration;
import java.util.Optional;

/** The last decoded version of each state. An entry serves only those who have the passphrases that opened it. */
final class ContentsCache {
    /** Decoded, a state takes about twice the room of its JSON. */
    private static final long MOST_JSON = Runtime.getRuntime().maxMemory() / 12;

    private record Key(String namespace, String name, Passphrases passphrases) {}

    private record Entry(String uid, String version, Contents contents) {}

    private final Cache<Key, Entry> entries = Caffeine.newBuilder()
            .maximumWeight(MOST_JSON)
            .<Key, Entry>weigher((_, entry) -> entry.contents().size() + 500)
            .expireAfterAccess(Duration.ofDays(1))
            .build();

    Optional<Contents> get(Site site, Head head) {
        return Optional.ofNullable(entries.getIfPresent(key(site)))
                .filter(entry -> entry.uid().equals(head.object().uid())
                        && entry.version().equals(head.object().version()))
                .map(Entry::contents);
    }

    void put(Site site, Head head, Contents contents) {
        entries.put(key(site), new Entry(head.object().uid(), head.object().version(), contents));
    }

    private static Key key(Site site) {
        return new Key(site.spec().namespace(), site.name(), site.spec().passphrases());
    }
}
