package dev.loam.engine.eval;

public enum Phase {
    VALIDATE,
    PLAN,
    /** A plan that makes nothing and changes nothing that is configured: refresh-only or destroy. */
    REFRESH,
    APPLY
}
