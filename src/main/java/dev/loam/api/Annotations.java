package dev.loam.api;

import java.util.List;

/** One-time requests. Each is handled once per value, and the operator never removes one. */
public final class Annotations {
    /** Any new text starts a run. */
    public static final String REQUESTED_AT = "reconcile.fluxcd.io/requestedAt";

    /** The id of the held plan. */
    public static final String APPROVE = "loam.dev/approve";

    /** Instance addresses with commas between, then optionally {@code @} and any text that makes the request a new one. */
    public static final String REPLACE = "loam.dev/replace";

    /** Any new text chooses provider and module versions afresh. */
    public static final String UPGRADE = "loam.dev/upgrade";

    /** Any new text accepts the state as it is found, after {@code StateLost}. */
    public static final String ACCEPT_STATE = "loam.dev/accept-state";

    public static final List<String> ALL = List.of(REQUESTED_AT, APPROVE, REPLACE, UPGRADE, ACCEPT_STATE);

    private Annotations() {}
}
