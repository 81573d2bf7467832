package dev.loam.engine.config;

import dev.loam.engine.value.Mark;
import dev.loam.engine.value.Value;
import java.util.Set;

/** A value for root variables. In a list of them, the later one wins. */
public sealed interface VariableInput {
    /** A {@code .tfvars} or {@code .tfvars.json} file, relative to the working directory. */
    record File(String path) implements VariableInput {}

    /**
     * Text that is read as the variable's type asks, as tofu reads {@code TF_VAR_name}.
     *
     * @param origin for messages: "Secret database"
     * @param mustBeDeclared whether it is an error that no such variable exists
     */
    record Raw(String name, String text, Set<Mark> marks, String origin, boolean mustBeDeclared)
            implements VariableInput {}

    record Typed(String name, Value value, String origin, boolean mustBeDeclared) implements VariableInput {}
}
