package dev.loam.engine.change;

import dev.loam.engine.schema.Schema;
import dev.loam.engine.value.BoolValue;
import dev.loam.engine.value.Equality;
import dev.loam.engine.value.NumberValue;
import dev.loam.engine.value.Value;
import dev.loam.engine.value.ValuePath;
import dev.loam.engine.value.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Whether a provider's plan honours the configuration. */
public final class PlanValidity {
    private final List<String> problems = new ArrayList<>();

    private PlanValidity() {}

    /** @param showValues false if the problems may quote no value at all; those of sensitive attributes never appear */
    public static List<String> check(Schema schema, Value prior, Value config, Value planned, boolean showValues) {
        PlanValidity validity = new PlanValidity();
        validity.object(schema, new Site(ValuePath.ROOT, prior, config, planned, showValues));
        return validity.problems.stream().distinct().toList();
    }

    /** One place in the three values. */
    private record Site(ValuePath path, Value prior, Value config, Value planned, boolean shown) {
        Site attribute(Schema schema, String name) {
            Schema.Attribute attribute = schema.attributes().get(name);
            return new Site(
                    path.attribute(name),
                    Parts.attribute(schema, prior, name),
                    Parts.attribute(schema, config, name),
                    Parts.attribute(schema, planned, name),
                    shown && (attribute == null || !attribute.is(Schema.Flag.SENSITIVE)));
        }

        Site element(ValuePath.Step step, Value configured, Value plannedElement) {
            ValuePath inner =
                    path.then(shown || step.key() instanceof NumberValue ? step : new ValuePath.Index(Value.UNKNOWN));
            return new Site(inner, Parts.child(prior, step).orElse(Value.NULL), configured, plannedElement, shown);
        }

        String describe(Value value) {
            return shown ? Values.describe(value) : "a hidden value";
        }
    }

    private void report(Site site, String text) {
        problems.add(Parts.problem(site.path(), text));
    }

    private boolean agreeOnPresence(Site site) {
        if (site.planned().isNull() != site.config().isNull()) {
            report(
                    site,
                    site.planned().isNull()
                            ? "is configured, but planned to be absent"
                            : "is planned, but not configured");
            return false;
        }
        return true;
    }

    private void object(Schema schema, Site site) {
        if (agreeOnPresence(site) && !site.planned().isNull()) {
            schema.attributes().forEach((name, attribute) -> {
                if (!Parts.attribute(schema, site.planned(), name)
                        .equals(Parts.attribute(schema, site.config(), name))) {
                    attribute(attribute, site.attribute(schema, name));
                }
            });
            schema.blocks().forEach((name, block) -> block(block, site.attribute(schema, name)));
        }
    }

    private void attribute(Schema.Attribute attribute, Site site) {
        boolean configured = !site.config().isNull();
        if (Parts.isComputedOnly(attribute)
                || (attribute.is(Schema.Flag.COMPUTED) && !configured)
                || (attribute.is(Schema.Flag.WRITE_ONLY) && site.planned().isNull())
                || (configured && !site.prior().isNull() && site.planned().equals(site.prior()))
                || areAlike(site.planned(), site.config())) {
            return;
        }
        if (!configured) {
            report(site, "is planned as " + site.describe(site.planned()) + ", but is neither configured nor computed");
        } else if (attribute.nested().isEmpty()) {
            report(
                    site,
                    "is planned as " + site.describe(site.planned()) + ", but configured as "
                            + site.describe(site.config()));
        } else if (!site.planned().isKnown()) {
            report(site, "is configured, but planned as unknown");
        } else if (agreeOnPresence(site)) {
            Schema.Nested nested = attribute.nested().get();
            if (nested.nesting() == Schema.Nesting.SET) {
                agreeOnCount(site);
            } else {
                members(nested, site);
            }
        }
    }

    private void block(Schema.Nested block, Site site) {
        if (areAlike(site.planned(), site.config())) {
            return;
        }
        if (!site.config().isKnown()) {
            report(site, "is planned as known, but its blocks are unknown in the configuration");
        } else if (Parts.objects(block, site.planned()).stream().anyMatch(element -> !element.isKnown())
                || !site.planned().isKnown()) {
            report(site, "a block is planned as unknown; only its attributes may be");
        } else if (site.planned().isNull() && !block.isSingular()) {
            report(site, "is planned as null; without blocks it must be empty");
        } else if (block.isSingular()
                || (block.nesting() != Schema.Nesting.SET && !site.config().isNull())) {
            members(block, site);
        }
    }

    private void members(Schema.Nested nested, Site site) {
        if (nested.isSingular()) {
            object(nested.schema(), site);
        } else if (!site.config().isKnown()) {
            report(site, "is planned as known, but unknown in the configuration");
        } else if (agreeOnCount(site)) {
            Values.forEachChild(site.config(), (step, configured) -> {
                Optional<Value> planned = Parts.child(site.planned(), step);
                object(nested.schema(), site.element(step, configured, planned.orElse(Value.NULL)));
            });
        }
    }

    private boolean agreeOnCount(Site site) {
        if (Equality.equal(Values.length(site.planned()), Values.length(site.config())) == BoolValue.FALSE) {
            report(
                    site,
                    "the plan has " + Parts.elements(site.planned()).size() + " elements, but the configuration has "
                            + Parts.elements(site.config()).size());
            return false;
        }
        return true;
    }

    /** Providers may drop what is known about an unknown. */
    private static boolean areAlike(Value planned, Value config) {
        return planned.equals(config)
                || (planned.isNull() && config.isNull())
                || (!config.isWhollyKnown() && unrefined(planned).equals(unrefined(config)));
    }

    private static Value unrefined(Value value) {
        if (value.isWhollyKnown()) {
            return value;
        }
        return value.isKnown()
                ? Values.mapChildren(value, (_, child) -> unrefined(child))
                : Value.unknown(value.type());
    }
}
