package dev.loam.engine.hcl;

import java.util.ArrayList;
import java.util.List;

final class Subexpressions {
    private Subexpressions() {}

    /** The direct children, in source order. A loop's collection comes first. */
    static List<Expression> of(Expression expression) {
        return switch (expression) {
            case Expression.Literal _,
                    Expression.Traversal _,
                    Expression.BareKey _,
                    Expression.SplatElement _,
                    Expression.Malformed _ -> List.of();
            case Expression.Index index -> List.of(index.collection(), index.key());
            case Expression.Access access -> List.of(access.source());
            case Expression.Call call -> call.arguments();
            case Expression.Parenthesized group -> List.of(group.inner());
            case Expression.Negation negation -> List.of(negation.operand());
            case Expression.Not not -> List.of(not.operand());
            case Expression.Conditional choice -> List.of(choice.condition(), choice.whenTrue(), choice.whenFalse());
            case Expression.TupleConstructor tuple -> tuple.elements();
            case Expression.Splat splat -> List.of(splat.source(), splat.each());
            case Expression.Template template -> template.parts();
            case Expression.TemplateFor loop -> List.of(loop.iteration().collection(), loop.body());
            case Expression.JsonString string -> List.of(string.template());
            case Expression.Operation operation -> {
                List<Expression> children = new ArrayList<>();
                children.add(operation.first());
                for (Expression.Operation.Operand operand : operation.rest()) {
                    children.add(operand.expression());
                }
                yield children;
            }
            case Expression.ObjectConstructor object -> {
                List<Expression> children = new ArrayList<>();
                for (Expression.ObjectConstructor.Item item : object.items()) {
                    children.add(item.key());
                    children.add(item.value());
                }
                yield children;
            }
            case Expression.For loop -> {
                List<Expression> children = new ArrayList<>();
                children.add(loop.iteration().collection());
                loop.key().ifPresent(children::add);
                children.add(loop.value());
                loop.filter().ifPresent(children::add);
                yield children;
            }
        };
    }
}
