# The kernels are compiled once for each instruction set, each time into an addon of its own, so that the
# linker can never mix in code that the processor lacks. src-main/kernels/addon.ts picks one at load.
{
  'target_defaults': {
    'include_dirs': ['native'],
    'cflags_cc!': ['-fno-exceptions', '-std=gnu++17'],
    'cflags!': ['-fno-omit-frame-pointer'],
    # Without contraction, every instruction set rounds alike.
    'cflags_cc': [
      '-std=c++20', '-fexceptions', '-fvisibility=hidden',
      '-ffp-contract=off', '-fno-math-errno', '-fno-trapping-math',
    ],
    'xcode_settings': {
      'CLANG_CXX_LANGUAGE_STANDARD': 'c++20',
      'GCC_ENABLE_CPP_EXCEPTIONS': 'YES',
      'GCC_SYMBOLS_PRIVATE_EXTERN': 'YES',
      'MACOSX_DEPLOYMENT_TARGET': '12.0',
      'OTHER_CPLUSPLUSFLAGS': ['-ffp-contract=off'],
    },
    'defines!': ['_HAS_EXCEPTIONS=0'],
    'defines': ['NOMINMAX'],
    'msvs_settings': {
      'VCCLCompilerTool': {
        'ExceptionHandling': 1,
        'AdditionalOptions!': ['-std:c++17'],
        'AdditionalOptions': ['/std:c++20', '/utf-8', '/constexpr:steps10000000'],
      },
    },
    'target_conditions': [
      ['_type=="loadable_module"', {
        'sources': ['<!@(node scripts/native-sources.js kernels)'],
        # Bindings register themselves, so nothing refers to them and the linker must be told to keep them.
        'conditions': [
          ['OS=="linux"', {'ldflags': ['-Wl,--whole-archive'], 'libraries': ['-Wl,--no-whole-archive']}],
        ],
        'xcode_settings': {'OTHER_LDFLAGS': ['-Wl,-all_load']},
        'msvs_settings': {'VCLinkerTool': {'AdditionalOptions': ['/WHOLEARCHIVE:bindings.lib']}},
      }],
    ],
  },
  'targets': [
    {
      'target_name': 'bindings',
      'type': 'static_library',
      'variables': {'win_delay_load_hook': 'false'},
      'sources': ['<!@(node scripts/native-sources.js bindings)'],
      'include_dirs': ['<!(node -p "require(\'node-addon-api\').include_dir")'],
      'defines': [
        'NAPI_VERSION=8', 'NAPI_CPP_EXCEPTIONS', 'NODE_ADDON_API_DISABLE_DEPRECATED',
        'NODE_API_NO_EXTERNAL_BUFFERS_ALLOWED',
      ],
      'cflags_cc': ['-O1'],
    },
    {'target_name': 'separatrix', 'dependencies': ['bindings']},
  ],
  'conditions': [
    ['target_arch=="x64"', {
      'targets': [
        {
          'target_name': 'separatrix-avx2',
          'dependencies': ['bindings'],
          'cflags_cc': ['-march=x86-64-v3'],
          'xcode_settings': {'OTHER_CPLUSPLUSFLAGS': ['-march=x86-64-v3']},
          'msvs_settings': {'VCCLCompilerTool': {'AdditionalOptions': ['/arch:AVX2']}},
        },
        {
          'target_name': 'separatrix-avx512',
          'dependencies': ['bindings'],
          'cflags_cc': ['-march=x86-64-v4', '-mprefer-vector-width=512'],
          'xcode_settings': {'OTHER_CPLUSPLUSFLAGS': ['-march=x86-64-v4', '-mprefer-vector-width=512']},
          'msvs_settings': {'VCCLCompilerTool': {'AdditionalOptions': ['/arch:AVX512']}},
        },
      ],
    }],
  ],
}
