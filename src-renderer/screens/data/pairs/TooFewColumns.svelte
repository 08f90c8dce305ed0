<script lang="ts">
  import Button from '../../../controls/Button.svelte';
  import EmptyState from '../../../controls/EmptyState.svelte';
  import { view } from '../view.svelte.ts';
</script>

<EmptyState
  title="This plot needs two features"
  hint="Give more columns that role, or make features from a list."
>
  <Button onclick={() => (view.tab = 'columns')}>Go to the columns</Button>
</EmptyState>
