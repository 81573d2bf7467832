package dev.loam.operator.schedule;

/** Why a run is due, the most pressing first. */
public enum Priority {
    /** Someone changed a Stack that the operator already knows, or one of its inputs. */
    CHANGE,
    /** New Stacks come in hundreds when a cluster is built, and must not hold up an edit. */
    NEW,
    ROUTINE
}
