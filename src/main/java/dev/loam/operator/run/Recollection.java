package dev.loam.operator.run;

import dev.loam.kube.state.Passphrases;
import org.jspecify.annotations.Nullable;

/** What the process keeps of a Stack from one run to the next. Losing it costs API calls, and a pruned passphrase. */
public final class Recollection {
    /** The stored {@link Memory}, while it is known to be current, and the state that it belongs to. */
    byte @Nullable [] memory;

    String stateName = "";

    /** A deletion falls back on these, since they cannot be stored beside the state that they lock. */
    @Nullable
    Passphrases passphrases;

    /** The outputs Secret's content and resource version when it was last seen to be right. */
    String publishedOutputs = "";
}
