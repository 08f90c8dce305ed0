<script lang="ts">
  import { InputError } from '../../src-main/contract/errors.ts';
  import TextField from './TextField.svelte';

  interface Props {
    label: string;
    value: number | null;
    oncommit(value: number): unknown;
    /** Lets the field be emptied. */
    onclear?(): unknown;
    min?: number;
    max?: number;
    integer?: boolean;
    width?: number;
    small?: boolean;
    placeholder?: string;
    disabled?: boolean;
  }

  const {
    value,
    oncommit,
    onclear,
    min = -Infinity,
    max = Infinity,
    integer = false,
    width = 80,
    ...rest
  }: Props = $props();

  function allowed(): string {
    const noun = integer ? 'a whole number' : 'a number';
    if (min > -Infinity) return max < Infinity ? `${noun} from ${min} to ${max}` : `${noun} from ${min} up`;
    return max < Infinity ? `${noun} up to ${max}` : noun;
  }

  function commit(text: string): unknown {
    const empty = text.trim() === '';
    if (empty && onclear) return onclear();
    const number = empty ? NaN : Number(text.replace('−', '-'));
    const wellFormed = integer ? Number.isInteger(number) : Number.isFinite(number);
    if (!wellFormed || number < min || number > max) throw new InputError(`Enter ${allowed()}.`);
    return oncommit(number);
  }
</script>

<TextField value={String(value ?? '')} oncommit={commit} inputmode="decimal" {width} {...rest} />
