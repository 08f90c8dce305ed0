<script lang="ts">
  import { parseSentinels, sentinelText } from '../../../src-main/contract/recipe.ts';
  import Checkbox from '../../controls/Checkbox.svelte';
  import Labelled from '../../controls/Labelled.svelte';
  import TextField from '../../controls/TextField.svelte';
  import { form } from './apply.svelte.ts';

  /** A comma or a space parts two values only before a number, as columns' names are also listed with them. */
  const BETWEEN = /[\s,;]+(?=[-+]?[\d.]+(?:e[-+]?\d+)?(?:[\s,;:]|$))/i;

  function commit(text: string): void {
    form.missing = parseSentinels(text.replaceAll('−', '-').trim().split(BETWEEN).filter(Boolean));
  }
</script>

<Labelled label="Missing in these files">
  <TextField
    label="Missing in these files"
    width={280}
    placeholder="Such as -99, or -1:jet_pt,jet_eta"
    value={form.missing.map(sentinelText).join(', ')}
    oncommit={commit}
  />
</Labelled>
<Checkbox
  label="Take other values as they are, even if they look like sentinels"
  checked={!form.guess}
  onchange={(ticked) => (form.guess = !ticked)}
/>
