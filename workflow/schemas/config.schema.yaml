$schema: https://json-schema.org/draft/2020-12/schema
description: The pipeline's configuration. config.yaml explains each key; defaults live here.
# plan/config.py adds the formats, and the names and settings of the methods, from the registry.
type: object
additionalProperties: false
required: [run, corpora, backbones, encoders]
properties:
  run:
    $ref: "#/$defs/name"
    not: {enum: [published, cache], description: "this folder of results/ has another use"}
  note: {type: string, default: ""}
  data_dir: {type: string, default: "."}
  cache_dir: {type: string, default: results/cache}
  seeds: {type: array, items: {type: integer, minimum: 0}, minItems: 1, uniqueItems: true, default: [0]}
  shrinkage: {$ref: "#/$defs/share", default: 1.0e-6}
  selection:
    $ref: "#/$defs/tasks"
    default: [block_1, block_2, block_5, block_10, local_1, local_2, local_3, mixed_1, mixed_2, mixed_5, mixed_10]
  resamples: {type: integer, minimum: 20, default: 1000}
  test_shipped: {type: boolean, default: false}
  shuffles:
    type: object
    additionalProperties: false
    default: {}
    properties:
      seed: {type: integer, default: 0}
      copies: {$ref: "#/$defs/count", default: 20}
      block: {$ref: "#/$defs/sizes", minItems: 1, default: [1, 2, 5, 10]}
      local: {$ref: "#/$defs/sizes", default: [1, 2, 3]}
  perturbations:
    type: object
    additionalProperties: false
    default: {}
    properties:
      seed: {type: integer, default: 0}
      copies: {$ref: "#/$defs/count", default: 5}
  embedding:
    type: object
    additionalProperties: false
    default: {}
    properties:
      device: {enum: [auto, cpu, cuda], default: auto}
      token_budget: {$ref: "#/$defs/count"}
      shards: {$ref: "#/$defs/count", default: 1}
  corpora:
    $ref: "#/$defs/named"
    additionalProperties: {$ref: "#/$defs/corpus"}
  backbones:
    $ref: "#/$defs/named"
    additionalProperties: {$ref: "#/$defs/backbone"}
  encoders:
    $ref: "#/$defs/named"
    propertyNames:
      not: {description: "a baseline has this name"}
    additionalProperties: {$ref: "#/$defs/encoder"}
  documents:
    type: object
    additionalProperties: false
    default: {}
    properties:
      corpora: {type: array, items: {type: string}, uniqueItems: true}
      model: {type: string, minLength: 1, default: default}
      backbone: {type: string, minLength: 1}
      precision: {$ref: "#/$defs/precision"}
  filter:
    type: object
    additionalProperties: false
    required: [path]
    properties:
      path: {type: string, minLength: 1}
      member: {type: string, default: "*"}
      format: {default: auto}
      encoding: {type: string}
      text_field: {type: string}
      id_field: {type: string}
      markdown: {type: boolean, default: false}
      model: {type: string, minLength: 1}
      backbone: {type: string, minLength: 1}
      precision: {$ref: "#/$defs/precision"}
      min_coherence: {$ref: "#/$defs/share", default: 0.05}
      keep_unscored: {type: boolean, default: false}
      screen: {type: string, minLength: 1}
      margin: {type: number, minimum: 0, default: 1}
  baselines:
    type: object
    additionalProperties: false
    default: {}
    properties:
      train_on: {$ref: "#/$defs/names", minItems: 1}
      language_model:
        $ref: "#/$defs/pretrained"
        default: {model: openai-community/gpt2, revision: 607a30d783dfa663caf39e06633721c8d4cfcd7e}
      mask_model:
        $ref: "#/$defs/pretrained"
        default: {model: google-t5/t5-small, revision: df1b051c49625cf57a3d0d8d3863ed4d13564fe4}
      perturbations: {$ref: "#/$defs/sizes", minItems: 1, default: [1, 10]}
      sample:
        type: object
        additionalProperties: false
        default: {}
        properties:
          documents: {$ref: "#/$defs/count", default: 20}
          copies: {$ref: "#/$defs/count", default: 1}
          questions: {$ref: "#/$defs/count", default: 20}
          rated: {$ref: "#/$defs/count", default: 200}
          corpora: {$ref: "#/$defs/names", minItems: 1}
  ood:
    type: object
    additionalProperties: false
    required: [sets, models]
    properties:
      note: {type: string, default: ""}
      sets:
        $ref: "#/$defs/named"
        additionalProperties: {$ref: "#/$defs/questions"}
      sample: {$ref: "#/$defs/count"}
      models:
        $ref: "#/$defs/named"
        additionalProperties: {$ref: "#/$defs/tuned"}
      authors:
        type: object
        additionalProperties: false
        properties:
          learning_rate: {type: number, exclusiveMinimum: 0}
          epochs: {$ref: "#/$defs/count"}
          batch_size: {$ref: "#/$defs/count"}
      tasks:
        type: object
        propertyNames:
          $ref: "#/$defs/name"
          not: {enum: [rows, wordings, backbones], description: "a folder of the run has this name"}
        additionalProperties: {$ref: "#/$defs/task"}
      template:
        type: string
        pattern: "^(?![\\s\\S]*\\{prompt\\}[\\s\\S]*\\{prompt\\})[\\s\\S]*\\{prompt\\}"
        description: "a text that holds {prompt} once"
        default: "Q: {prompt}\nA:"
      new_tokens: {$ref: "#/$defs/count", default: 16}
      averaged: {$ref: "#/$defs/count", default: 6}
      learning_rate: {type: number, exclusiveMinimum: 0, default: 4.0e-4}
      epochs: {$ref: "#/$defs/count", default: 4}
      batch_size: {$ref: "#/$defs/count", default: 8}
      mixed_precision: {type: boolean, default: false}
      dropout_passes: {type: integer, minimum: 0, default: 5}
      shrinkage: {type: number, exclusiveMinimum: 0, maximum: 1}
      false_alarm_rate: {type: number, exclusiveMinimum: 0, exclusiveMaximum: 1, default: 0.05}
  causal:
    type: object
    additionalProperties: false
    required: [backbone, domains]
    properties:
      note: {type: string, default: ""}
      backbone: {$ref: "#/$defs/pretrained"}
      precision: {$ref: "#/$defs/precision", default: float32}
      language: {$ref: "#/$defs/language", default: en}
      passages:
        type: object
        additionalProperties: false
        default: {}
        properties:
          fitting: {type: integer, minimum: 8, default: 44}
          calibration: {type: integer, minimum: 0, default: 8}
          test: {type: integer, minimum: 8, default: 32}
          words: {type: integer, minimum: 20, default: 550}
      domains:
        $ref: "#/$defs/named"
        additionalProperties:
          type: object
          additionalProperties: false
          required: [sources]
          properties:
            sources: {$ref: "#/$defs/sources"}
            fitted: {type: boolean, default: true}
      rated:
        $ref: "#/$defs/named"
        additionalProperties:
          type: object
          additionalProperties: false
          required: [sources]
          properties:
            sources: {$ref: "#/$defs/sources"}
            sample: {$ref: "#/$defs/count"}
            system_field: {type: string, minLength: 1}
            compare_within_groups: {type: boolean, default: false}
            mixed: {type: boolean, default: true}
      shuffled:
        $ref: "#/$defs/named"
        additionalProperties:
          type: object
          additionalProperties: false
          required: [sources]
          properties:
            sources: {$ref: "#/$defs/sources"}
            sample: {$ref: "#/$defs/count"}
      baseline: {type: string, minLength: 1, default: e5}
      findings:
        type: object
        additionalProperties: false
        properties:
          note: {type: string, default: ""}
          held_out: {type: array, items: {type: string}, default: []}
          precision: {$ref: "#/$defs/precision"}
          passages:
            type: object
            additionalProperties: false
            default: {}
            properties:
              fitting: {type: integer, minimum: 4, default: 20}
              test: {type: integer, minimum: 2, default: 25}
              words: {type: integer, minimum: 20, default: 360}
      fast:
        type: object
        additionalProperties: false
        required: [backbone, generator]
        properties:
          note: {type: string, default: ""}
          teacher: {type: string, minLength: 1, default: default}
          precision: {$ref: "#/$defs/precision"}
          backbone: {$ref: "#/$defs/pretrained"}
          layers: {$ref: "#/$defs/count", default: 3}
          generator: {$ref: "#/$defs/pretrained"}
          training_precision: {enum: [float32, bfloat16], default: float32}
          steps: {$ref: "#/$defs/count", default: 6000}
          compared: {$ref: "#/$defs/names", default: []}
          passages:
            type: object
            additionalProperties: false
            default: {}
            properties:
              labelled: {type: integer, minimum: 2, default: 96}
              generated: {type: integer, minimum: 8, default: 2400}
      prose:
        $ref: "#/$defs/named"
        additionalProperties:
          type: object
          additionalProperties: false
          required: [sources]
          properties:
            sources: {$ref: "#/$defs/sources"}
      marked:
        $ref: "#/$defs/named"
        additionalProperties:
          type: object
          additionalProperties: false
          required: [sources, marks_field]
          properties:
            sources: {$ref: "#/$defs/sources"}
            marks_field: {type: string, minLength: 1}

$defs:
  name:
    type: string
    pattern: "^[A-Za-z0-9][A-Za-z0-9_.-]*$"
    description: "a name of letters, digits, '_', '.' and '-'"
  named: {type: object, minProperties: 1, propertyNames: {$ref: "#/$defs/name"}}
  count: {type: integer, minimum: 1}
  share: {type: number, minimum: 0, maximum: 1}
  sizes: {type: array, items: {$ref: "#/$defs/count"}, uniqueItems: true}
  widths: {type: array, items: {$ref: "#/$defs/count"}}
  names: {type: array, items: {type: string}, uniqueItems: true}
  url: {type: string, pattern: "^https?://", description: "an http or https address"}
  sha256: {type: string, pattern: "^[0-9a-fA-F]{64}$", description: "64 hexadecimal digits"}
  precision: {enum: [float32, int8, float16, bfloat16]}
  language: {type: string, pattern: "^[a-z]{2,3}$", description: "a language code such as en"}
  sources: {type: array, minItems: 1, items: {$ref: "#/$defs/source"}}
  tasks:
    type: array
    minItems: 1
    uniqueItems: true
    items:
      enum: [block_1, block_2, block_5, block_10, local_1, local_2, local_3, mixed_1, mixed_2, mixed_5, mixed_10, insertion, answer]

  file:
    type: object
    additionalProperties: false
    dependentRequired: {url: [sha256]}
    properties:
      path: {type: string, minLength: 1}
      url: {$ref: "#/$defs/url"}
      sha256: {$ref: "#/$defs/sha256"}

  pretrained:
    type: object
    additionalProperties: false
    required: [model]
    properties: &pretrained
      model: {type: string, minLength: 1}
      revision: {type: string}
      memory_gb: {type: number, exclusiveMinimum: 0}

  tuned:
    type: object
    additionalProperties: false
    required: [model]
    properties:
      <<: *pretrained
      lora_rank: {$ref: "#/$defs/count"}

  corpus:
    type: object
    additionalProperties: false
    required: [sources]
    properties:
      sources: {$ref: "#/$defs/sources"}
      domain: {$ref: "#/$defs/name"}
      language: {$ref: "#/$defs/language", default: en}
      backbones: {$ref: "#/$defs/names", minItems: 1}
      min_sentences: {type: integer, minimum: 3}
      compare_within_groups: {type: boolean}
      passages:
        type: object
        additionalProperties: false
        required: [shortest, longest]
        properties:
          shortest: {type: integer, minimum: 3}
          longest: {type: integer, minimum: 3}
          per_text: {$ref: "#/$defs/count"}
      split:
        type: object
        additionalProperties: false
        default: {}
        properties:
          test: {$ref: "#/$defs/share", exclusiveMaximum: 1, default: 0.2}
          validation: {$ref: "#/$defs/share", exclusiveMaximum: 1, default: 0.2}
          seed: {type: integer, default: 0}

  source:
    type: object
    additionalProperties: false
    dependentRequired: {url: [sha256], package: [path]}
    properties:
      <<: &any_source
        path: {type: string, minLength: 1}
        package: {type: string, pattern: "^[A-Za-z_]\\w*$", description: "the name of a Python package"}
        url: {$ref: "#/$defs/url"}
        sha256: {$ref: "#/$defs/sha256"}
        member: {type: string}
        encoding: {type: string}
        id_field: {type: string}
        limit: {$ref: "#/$defs/count"}
      format: {}
      text_field: {type: string}
      group_field: {type: string}
      group_cycle: {$ref: "#/$defs/count"}
      rating_field: {type: string, minLength: 1}
      skip: {type: object, additionalProperties: {type: string}}
      sections: {type: array, items: {type: string}, minItems: 1}
      split: {enum: [train, validation, test]}

  questions:
    type: object
    additionalProperties: false
    required: [shift]
    dependentRequired: {url: [sha256], package: [path]}
    properties:
      <<: &any_set
        <<: *any_source
        shift: {enum: [in, near, far]}
        text_field: {type: string, default: question}
      format: {}
      answer_field: {type: string, default: answer}

  task:
    type: object
    additionalProperties: false
    required: [sets]
    properties:
      sample: {$ref: "#/$defs/count"}
      words: {$ref: "#/$defs/count"}
      sets:
        $ref: "#/$defs/named"
        additionalProperties: {$ref: "#/$defs/prompts"}

  prompts:
    type: object
    additionalProperties: false
    required: [shift]
    dependentRequired: {url: [sha256], package: [path]}
    properties:
      <<: *any_set
      format: {}
      group_field: {type: string}

  backbone:
    type: object
    additionalProperties: false
    required: [model]
    properties:
      <<: *pretrained
      pooling: {enum: [eot, mean], default: mean}
      layer: {type: integer, default: -1}
      max_tokens: {type: integer, minimum: 8, default: 512}
      precision: {$ref: "#/$defs/precision", default: float32}

  # An encoder's setting is one value, or a list of values to choose from on validation documents.
  counts: {type: [integer, array], minimum: 1, minItems: 1, items: {$ref: "#/$defs/count"}}
  depths: {type: [integer, array], minimum: 0, minItems: 1, items: {type: integer, minimum: 0}}
  weights: {type: [number, array], minimum: 0, minItems: 1, items: {type: number, minimum: 0}}
  rates: {type: [number, array], exclusiveMinimum: 0, minItems: 1, items: {type: number, exclusiveMinimum: 0}}
  shares: {type: [number, array], minimum: 0, exclusiveMaximum: 1, minItems: 1, items: {type: number, minimum: 0, exclusiveMaximum: 1}}
  histories: {type: [integer, array], minimum: 1, maximum: 4, minItems: 1, items: {type: integer, minimum: 1, maximum: 4}}
  switches: {type: [boolean, array], minItems: 1, items: {type: boolean}}

  encoder:
    type: object
    required: [kind]
    properties:
      kind: {enum: [cl, sp, linear, authors]}
    allOf:
      - if: {required: [kind], properties: {kind: {const: linear}}}
        then:
          additionalProperties: false
          properties:
            <<: &any_encoder
              kind: {}
              backbones: {$ref: "#/$defs/names", minItems: 1}
              train_on: {$ref: "#/$defs/names", minItems: 1}
              choose_on: {$ref: "#/$defs/names", minItems: 1}
              test_on: {$ref: "#/$defs/names"}
              selection: {$ref: "#/$defs/tasks"}
              dimension: {$ref: "#/$defs/counts", default: 8}
            ridge: {$ref: "#/$defs/rates", default: 0.3}
            between: {$ref: "#/$defs/shares", default: 0}
            unit_length: {$ref: "#/$defs/switches", default: false}
      - if: {required: [kind], properties: {kind: {const: authors}}}
        then:
          additionalProperties: false
          required: [train_on]
          properties:
            <<: *any_encoder
            selection: {$ref: "#/$defs/tasks", default: [answer]}
            ridge: {$ref: "#/$defs/rates", default: 0.3}
      - if: {required: [kind], properties: {kind: {const: cl}}}
        then:
          additionalProperties: false
          properties:
            <<: &network
              <<: *any_encoder
              hidden_layers: {$ref: "#/$defs/depths", default: 3}
              hidden_width: {$ref: "#/$defs/counts", default: 128}
              optimizer: {enum: [adamw, sgd], default: adamw}
              learning_rate: {$ref: "#/$defs/rates", default: 1.0e-3}
              weight_decay: {$ref: "#/$defs/weights", default: 0.01}
              epochs: {$ref: "#/$defs/count", default: 20}
            batch_size: {$ref: "#/$defs/counts", default: 128}
            dropout: {$ref: "#/$defs/shares", default: 0.3}
            pin: {$ref: "#/$defs/weights", default: 0}
      - if: {required: [kind], properties: {kind: {const: sp}}}
        then:
          additionalProperties: false
          properties:
            <<: *network
            batch_size: {$ref: "#/$defs/counts", default: 16}
            dropout: {$ref: "#/$defs/shares", default: 0}
            triplets: {$ref: "#/$defs/switches", default: false}
            shrinkage: {$ref: "#/$defs/shares", default: 1.0e-3}
            fix_scale: {$ref: "#/$defs/switches", default: true}
