package dev.loam.engine.eval;

public enum Phase {
    VALIDATE,
    PLAN,
    APPLY
}
