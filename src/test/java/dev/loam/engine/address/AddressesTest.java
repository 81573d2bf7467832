package dev.loam.engine.address;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;

class AddressesTest {
    @Test
    void readsWhatItWrites() {
        for (String text : List.of(
                "a.b",
                "data.a.b[3]",
                "ephemeral.a.b",
                "module.m[\"x.y\"].module.n.a.module[\"q\\\"$${\\n\\u0000é\"]",
                "größe.b-2")) {
            assertThat(Addresses.resourceInstance(text)).hasToString(text);
        }
        assertThat(Addresses.moduleInstance("module.a[0].module.b")).hasToString("module.a[0].module.b");
        assertThat(Addresses.moduleInstance("")).isEqualTo(ModuleInstance.ROOT);
        assertThat(Addresses.target("module.a[0]").resource()).isEmpty();
        assertThat(Addresses.resourceBlock("module.a[0].b.c[1]")).hasToString("module.a.b.c");
    }

    @Test
    void readsProvidersInBothForms() {
        String keyed = "module.own.provider[\"registry.opentofu.org/hashicorp/null\"].zone[\"north\"]";
        assertThat(Addresses.providerInstance(keyed)).hasToString(keyed);
        assertThat(Addresses.providerInstance("provider.aws.west"))
                .hasToString("provider[\"registry.opentofu.org/hashicorp/aws\"].west");
        assertThat(Addresses.providerInstance("provider.terraform").source()).isEqualTo(ProviderSource.BUILT_IN);
    }

    @Test
    void refusesOtherText() {
        for (String text : List.of(
                "",
                "a",
                "data.a",
                "module",
                "module[0]",
                "module.m",
                "a.b.c",
                "a.b[-1]",
                "a.b[0.5]",
                "a.b[0][1]",
                "a.b[x]",
                "a.b[null]",
                "a.b[*]",
                "a.b[\"open")) {
            assertThatThrownBy(() -> Addresses.resourceInstance(text), "%s", text)
                    .hasMessageContaining("Invalid address");
        }
        for (String text :
                List.of("provider", "provider[0]", "provider[\"a/b/c/d\"]", "module.m[0].provider.a", "a.b")) {
            assertThatThrownBy(() -> Addresses.providerInstance(text), "%s", text)
                    .hasMessageContaining("Invalid address");
        }
    }
}
