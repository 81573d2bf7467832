package dev.loam.engine.value;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class NegativeZeroTest {
    @Test
    void keepsItsSignInJsonencodeButNotInState() {
        Value zero = Value.of(0).negate();
        assertThat(ValueJson.encodeUntyped(zero)).isEqualTo("-0");
        assertThat(ValueJson.encode(zero, Type.NUMBER)).isEqualTo("0");
    }
}
