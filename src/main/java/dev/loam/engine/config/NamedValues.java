package dev.loam.engine.config;

import dev.loam.engine.diagnostic.Diagnostics;
import dev.loam.engine.hcl.Body;
import dev.loam.engine.hcl.BodySchema;
import dev.loam.engine.hcl.Expression;
import dev.loam.engine.hcl.Expressions;
import dev.loam.engine.value.Value;
import java.util.List;
import java.util.Optional;

/** Reads {@code variable} and {@code output} blocks. */
final class NamedValues {
    private static final BodySchema VARIABLE = BodySchema.of(
                    "description", "default", "type", "sensitive", "ephemeral", "deprecated", "nullable")
            .block("validation");
    private static final BodySchema OUTPUT = BodySchema.of(
                    "description", "depends_on", "sensitive", "ephemeral", "deprecated")
            .requiring("value")
            .block("precondition")
            .block("postcondition");

    private NamedValues() {}

    static Variable variable(Body.Block block, Diagnostics diagnostics) {
        String name = block.labels().getFirst();
        MetaArguments.checkName(name, "variable name", block.header(), diagnostics);
        if (ModuleCalls.isReserved(name)) {
            diagnostics.error(
                    block.header(),
                    "Invalid variable name",
                    "\"" + name + "\" has a meaning of its own in a module block, so no variable can have that name.");
        }
        Arguments arguments = Arguments.of(block.body(), VARIABLE, diagnostics);
        Optional<String> description = arguments.text("description");

        boolean nullable = arguments.flag("nullable", true);
        VariableTyping typing = VariableTyping.of(Overrides.stages(block.body()).stream()
                .map(stage -> Arguments.someOf(stage, VARIABLE, diagnostics))
                .toList());
        if (!nullable && typing.defaultValue().filter(Value::isNull).isPresent()) {
            diagnostics.error(
                    arguments.expression("default").orElseThrow().range(),
                    "Invalid default value for variable",
                    "The default cannot be null when nullable is false.");
        }
        List<Condition> validations = MetaArguments.conditions(arguments, "validation");
        validations.forEach(validation -> checkRefersToItself(name, validation.condition(), diagnostics));
        Variable variable = new Variable(
                name,
                typing.type(),
                typing.defaultValue(),
                nullable,
                arguments.flag("sensitive", false),
                arguments.flag("ephemeral", false),
                description,
                arguments.deprecation(),
                validations,
                block.header());
        arguments.expression("default").ifPresent(written -> IgnoredAttributes.warn(written, variable, diagnostics));
        return variable;
    }

    private static void checkRefersToItself(String name, Expression condition, Diagnostics diagnostics) {
        List<Expression.Traversal> references = Expressions.traversals(condition);
        if (!references.isEmpty()
                && references.stream()
                        .noneMatch(reference -> reference.root().equals("var")
                                && MetaArguments.secondName(reference).equals(name))) {
            diagnostics.error(
                    condition.range(),
                    "Invalid variable validation condition",
                    "The condition must refer to var." + name + ", which it is there to test.");
        }
    }

    static Optional<Output> output(Body.Block block, Diagnostics diagnostics) {
        String name = block.labels().getFirst();
        MetaArguments.checkName(name, "output name", block.header(), diagnostics);
        Arguments arguments = Arguments.of(block.body(), OUTPUT, diagnostics);
        Optional<String> description = arguments.text("description");
        arguments.refuse("Postconditions are not allowed", "is not for outputs; use a precondition.", "postcondition");
        return arguments
                .expression("value")
                .map(value -> new Output(
                        name,
                        value,
                        arguments.flag("sensitive", false),
                        arguments.flag("ephemeral", false),
                        description,
                        arguments.deprecation(),
                        arguments.traversals("depends_on"),
                        MetaArguments.conditions(arguments, "precondition"),
                        block.header()));
    }
}
