# The OpenSSL provider; docs/openssl.md describes it.
.PHONY: tls-demo provider-races

tls-demo: configure ## Show nginx serving X25519MLKEM768 to Go and OpenSSL through the provider
	@$(call build_in,$(BUILD)) pqaccel_provider
	@$(PYTHON) -m pqaccel_dev.tls $(call shell_word,$(BUILD))

# GCC 12's TSan cannot start under the widest address randomisation, so that is off where it may be.
provider_races = $$(setarch -R true 2> /dev/null && echo setarch -R) $(BUILD)/tests/provider_races

test-sanitized: provider-races
provider-races: test-tools configure
	@$(call build_in,$(BUILD)) provider_races
	$(provider_races) planted 2>&1 | grep 'ThreadSanitizer: data race'
	$(provider_races)
