package dev.loam.engine.value;

public enum Mark {
    SENSITIVE,
    EPHEMERAL,
    /** Came from a Kubernetes Secret. It hides the value wherever Loam shows one, and changes no rule of the language. */
    SECRET
}
