package dev.loam.engine.hcl;

import dev.loam.engine.value.Mark;
import dev.loam.engine.value.Marks;
import dev.loam.engine.value.Refinement;
import dev.loam.engine.value.StringValue;
import dev.loam.engine.value.Type;
import dev.loam.engine.value.Value;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Set;

final class Templates {
    /** How much of the text before the first unknown part is kept as a fact about the result. */
    private static final int PREFIX_BYTES = 128;

    private Templates() {}

    static Value join(Evaluation evaluation, Expression.Template template, Scope scope) {
        int start = evaluation.checkpoint();
        StringBuilder text = new StringBuilder();
        Set<Mark> marks = Set.of();
        boolean known = true;
        for (Expression part : template.parts()) {
            Value value = evaluation.value(part, scope);
            marks = value.isNull() ? marks : Marks.union(marks, value.marks());
            if (!value.isKnown()) {
                known = false;
                continue;
            }
            Value converted =
                    evaluation.require(value, Type.STRING, "Invalid template interpolation value", part, scope);
            if (known && !evaluation.failedSince(start) && converted.unmarked() instanceof StringValue(String piece)) {
                evaluation.budget().spendCharacters(piece.length(), template.range());
                text.append(piece);
            }
        }
        if (known) {
            return Value.of(text.toString()).marked(marks);
        }
        Refinement facts = Refinement.NONE.withNotNull();
        if (!text.isEmpty() && !evaluation.failedSince(start)) {
            CharBuffer fitting = CharBuffer.wrap(text);
            StandardCharsets.UTF_8.newEncoder().encode(fitting, ByteBuffer.allocate(PREFIX_BYTES), true);
            facts = facts.withPrefix(text.substring(0, fitting.position()));
        }
        return Value.unknown(Type.STRING).refined(facts).marked(marks);
    }
}
