.PHONY: digest-weights
digest-weights: $(BUILD)/digest-features ## fit the digest's weights to the CI logs in DATA=DIR
	$(PYTHON) -B bench/digest_fit.py $< $(DATA)

$(BUILD)/digest-features: $(BUILD)/obj/bench/digest_features.o $(ARCHIVE)
	$(LINK)

$(BUILD)/obj/bench/digest_features.o: $(wildcard ingest/digest*.h)
