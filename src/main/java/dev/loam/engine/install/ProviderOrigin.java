package dev.loam.engine.install;

import dev.loam.engine.address.ProviderSource;
import dev.loam.engine.config.Version;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** A registry or a mirror, as one run sees it. */
interface ProviderOrigin {
    /** Empty if it does not have the provider. */
    List<Version> versions(ProviderSource source) throws IOException;

    /** Empty if it does not have that version for this platform. Asks no server for what is in the cache. */
    Optional<ProviderStore.Unpacked> fetch(ProviderSource source, Version version) throws IOException;

    /** For messages: "the mirror /providers". */
    String name(ProviderSource source);

    /** A sentence on how to make a missing provider available. */
    String cure(ProviderSource source);
}
