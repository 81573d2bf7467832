package dev.loam.operator.run;

import org.jspecify.annotations.Nullable;

/** What the process keeps of a Stack from one run to the next. Losing it costs only API calls. */
public final class Recollection {
    /** The stored {@link Memory}, while it is known to be current, and the state that it belongs to. */
    byte @Nullable [] memory;

    String stateName = "";

    /** The outputs Secret's content and resource version when it was last seen to be right. */
    String publishedOutputs = "";
}
